/* What a run asks of the kernel side, and how much memory that takes. */
#pragma once

#include "abi.h"
#include "base/base.h"

/* There is a program for each of these. */
enum probe_handler {
	PROBE_PLAIN,
	PROBE_WITH_FIELDS,
	PROBE_TRACEPOINT,
	PROBE_SWITCH,
	PROBE_HANDLERS,
};

struct probe_options {
	/* The part that selects targets, and the number of events; the rest is filled in. */
	struct abi_config config;
	bool uses[PROBE_HANDLERS];
	/* One more than the highest CPU that is sampled. */
	u32 cpus;
	/* Samples a second on each, as far as that is known. */
	u64 rate;
	/* Some event comes as fast as the program causes it. */
	bool bursts;
	/* Bytes for unwind tables, a power of two; or zero for the default. */
	u64 table_memory;
	/* Have the kernel time the handler. */
	bool timed;
	/* Let libbpf say why loading fails. */
	bool verbose;
};

struct abi_config probe_options__config(const struct probe_options *options);
size_t probe_options__spill_ring_size(const struct probe_options *options);
