/* Our BPF programs and their maps, loaded into the kernel. They go when the process does. */
#pragma once

#include "base/error.h"
#include "capture/probe_options.h"
#include "capture/seats.h"

struct probe;

/* Loads the programs and attaches all but the handlers of perf's events. */
__must_check struct error *probe__load(const struct probe_options *options, struct probe **probe);
void probe__free(struct probe *probe);
DEFINE_OWNED(struct probe, probe__free)

/* To be filled in before the event is attached. */
struct abi_event *probe__event(const struct probe *probe, u32 event);
/* Makes a handler that of a perf event. A tracepoint is attached once, for all CPUs. */
__must_check struct error *probe__attach(struct probe *probe, enum probe_handler handler, u32 event,
					 int event_fd);
/* The hits of a tracepoint so far for which the kernel says that it did not run the handler. */
u64 probe__skipped(const struct probe *probe, u32 event);

/* A descriptor to read one sweep from, for the caller to close; or -1. */
int probe__sweep(const struct probe *probe);

/* See ABI_TARGET_WORD. The kernel adds new processes and removes reused ids, at any time. */
u64 *probe__targets(const struct probe *probe);

enum probe_ring {
	PROBE_NOTICES,
	PROBE_SPILLS,
	PROBE_RINGS,
};

typedef void probe_message_fn(void *context, const void *message, size_t size);

/* Readable when the ring has messages. */
int probe__ring_fd(const struct probe *probe, enum probe_ring ring);
/*
 * Stops after about `most` bytes, or after as many as the ring holds, which is all that it had at
 * the start. Handlers that write faster than we read would else keep us here for ever.
 */
void probe__read_ring(struct probe *probe, enum probe_ring ring, size_t most,
		      probe_message_fn *take, void *context);

struct walk_index probe__tables(const struct probe *probe);
struct seats *probe__seats(struct probe *probe);

/* A kernel_describe_fn, whose context is the probe. Another thread may be draining. */
const char *probe__describe(void *context, u64 address);

struct probe_cost {
	size_t map_bytes;
	/* Zero unless it was timed. */
	u64 handler_runs, handler_time;
};

struct probe_cost probe__cost(const struct probe *probe);
