/*
 * The running machinery in the kernel, and the work of emptying it. All here is quick, and none of
 * it waits for a name: a late reader loses samples, and files that are soon deleted.
 */
#pragma once

#include "capture/batch.h"
#include "capture/cpu_events.h"
#include "capture/targets.h"
#include "symbols/registry.h"

struct sampler {
	const struct event_spec *event;
	struct targets *targets;
	struct probe *probe;
	VEC(struct cpu_events) cpus;
	struct registry *registry;

	/* The kernel has asked for a drain before its time. */
	bool filling;

	/* What has been heard, but is not in a batch yet. */
	change_vec changes;
	struct spill_assembler spills;
	struct ledger ledger;
	/* All that the batches so far have said. */
	struct ledger total;
	byte_vec records;
};

/*
 * Sets everything up, but does not sample yet. `options` needs only what the user chose. The
 * sampler must be closed even after a failure.
 */
__must_check struct error *sampler__open(struct sampler *sampler, const struct event_spec *event,
					 struct targets *targets, struct probe_options options);
void sampler__close(struct sampler *sampler);

void sampler__enable(struct sampler *sampler, bool on);
/* Takes in what the kernel has said since the last call. */
void sampler__listen(struct sampler *sampler);
/* All since the last drain, which was at `since`; for the caller to free. */
struct batch *sampler__drain(struct sampler *sampler, u64 since);
/* Only the spills so far, with the changes that they need; or NULL if there are none. */
struct batch *sampler__spills(struct sampler *sampler);
