/*
 * Names for the kernel addresses of a perf.data file. The file has none of its own but for BPF
 * programs, so they come from a list of symbols, if one can be had that is surely of that kernel.
 */
#pragma once

#include "formats/input_options.h"
#include "formats/perf/header.h"
#include "formats/resolver.h"
#include "symbols/kallsyms.h"

struct kernel_range {
	u64 start, end, since, until;
	const char *binary;
	/* Of a BPF program or a trampoline; NULL for a module. */
	const char *function;
};

/* Set the first four, and leave the rest zero. */
struct perf_kernel {
	const struct perf_header *header;
	const struct input_options *options;
	struct resolver *resolver;
	/* The file may be from this machine. */
	bool local;

	/* The kernel proper, and the address that one of its symbols had. */
	u64 start, end, anchor_address;
	const char *anchor, *build_id;
	/* By start. */
	VEC(struct kernel_range) ranges;
	/* When those last changed. */
	u64 changed;

	bool looked_for_symbols;
	struct kallsyms *symbols;
	/* What the list's addresses are above the file's. */
	u64 shift;
	/* The list is a copy from some boot of the running kernel, whose own has yet to be read. */
	bool has_newer_modules;
	/* That one, once a module has needed it. */
	struct kallsyms *modules;
};

void perf_kernel__free(struct perf_kernel *kernel);

/* Takes in a mapping of the kernel or of a module, or news of other code. Its texts must last. */
void perf_kernel__apply(struct perf_kernel *kernel, const struct change *change,
			const char *build_id);
/* FRAME_UNKNOWN for an address that is not the kernel's. */
frame_id perf_kernel__frame(struct perf_kernel *kernel, u64 address, u64 time);
/* A tracepoints_function_fn for the kernel proper, whose context is a perf_kernel. */
const char *perf_kernel__function(void *context, u64 *address);
