/* One event, on all the threads and CPUs that it is sampled on without BPF, and its ledger. */
#pragma once

#include "capture/events/open.h"
#include "capture/perf_ring.h"
#include "capture/ring/scope.h"
#include "formats/perf/attr.h"

/* The size of a record has 16 bits, and the kernel fills it up with stack. */
#define RING_SAMPLE_SIZE (64 * KIB)

struct ring_event {
	/* The plan's, with what a walk needs. It owns nothing. */
	struct event_spec spec;
	struct perf_attr attr;
	/* They belong to their rings. */
	u32_vec fds;
	/* Since the start: the losses that the rings have told of, and those that are in a ledger.
	 */
	u64 told_lost, lost;
	/* Since the last drain. */
	struct ledger ledger;
};

__must_check struct error *ring_event__init(struct ring_event *event, const struct event_spec *spec,
					    const struct scope *scope, bool from_exec);
void ring_event__free(struct ring_event *event);

/* Opens it on one more thread and CPU, and gives the id of that. A thread that is gone is no
 * failure. */
__must_check struct error *ring_event__open(struct ring_event *event, struct scoped_thread thread,
					    struct perf_ring *ring, u64 *id);
/* Closes the ledger of a drain. */
struct ledger ring_event__balance(struct ring_event *event, bool overflowed);
