/* Walking the registers and the copy of the stack that `perf record --call-graph dwarf` takes. */
#pragma once

#include "formats/perf/sample.h"
#include "formats/user_stack.h"
#include "symbols/unwinder.h"

/* All zeroes is a new one. */
struct copy_walker {
	struct unwinder *unwinder;
	void *tables;
	u64_vec callers;
};

void copy_walker__free(struct copy_walker *walker);

/* Whether the sample has what a walk takes, if it is from our own architecture. */
bool perf_sample__can_be_walked(const struct perf_sample *sample);
/* The sample_regs_user that a walk needs. */
u64 copy_walker__registers(void);
/* Its user side. The callers last until the next walk. */
struct user_stack copy_walker__walk(struct copy_walker *walker, const struct perf_sample *sample,
				    const struct space *space, u64 time);
