/* Our BPF programs and their maps, loaded into the kernel. They go when the process does. */
#pragma once

#include "abi.h"
#include "base/error.h"
#include "base/vec.h"

struct probe;

struct probe_options {
	/* The part that selects targets; the rest is filled in. */
	struct abi_config config;
	/* One more than the highest CPU that is sampled. */
	u32 cpus;
	/* Samples a second on each, if it is known. */
	u64 rate;
	/* Bytes for unwind tables, a power of two; or zero for the default. */
	u64 table_memory;
	/* Have the kernel time the handler. */
	bool timed;
	/* Let libbpf say why loading fails. */
	bool verbose;
};

/* Loads the programs and attaches all but the handler. */
__must_check struct error *probe__load(const struct probe_options *options, struct probe **probe);
void probe__free(struct probe *probe);
DEFINE_OWNED(struct probe, probe__free)

/* Makes our handler that of a perf event. */
__must_check struct error *probe__handle(struct probe *probe, int event_fd);

/* The kernel adds new processes to these sets and removes reused ids, at any time. */
void probe__add_target(struct probe *probe, enum abi_target_kind kind, u32 id);
bool probe__has_target(const struct probe *probe, enum abi_target_kind kind, u32 id);

enum probe_ring {
	PROBE_NOTICES,
	PROBE_SPILLS,
	PROBE_RINGS,
};

typedef void probe_message_fn(void *context, const void *message, size_t size);

/* Readable when the ring has messages. */
int probe__ring_fd(const struct probe *probe, enum probe_ring ring);
void probe__read_ring(struct probe *probe, enum probe_ring ring, probe_message_fn *take,
		      void *context);

struct walk_index probe__tables(const struct probe *probe);
/* An unwinder_wait_fn, whose context is the probe. Another thread may be draining. */
void probe__wait_for_handlers(void *context);

struct drained {
	u64 runs, filtered, spilled, no_room;
	/* For the caller to free. */
	u64_vec log;
};

/* Takes all that a CPU has counted since the last time. The CPU does not wait for this. */
struct drained probe__drain(struct probe *probe, u32 number);

/* A kernel_describe_fn, whose context is the probe. Another thread may be draining. */
const char *probe__describe(void *context, u64 address);

struct probe_cost {
	size_t map_bytes;
	/* Zero unless it was timed. */
	u64 handler_runs, handler_time;
};

struct probe_cost probe__cost(const struct probe *probe);
