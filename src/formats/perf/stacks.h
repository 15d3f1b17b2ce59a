/* The stack of a sample, from whichever it has: a chain, branch records, or a copy of the stack. */
#pragma once

#include "formats/perf/backlog.h"
#include "formats/perf/machine.h"
#include "formats/perf/stack_copy.h"

/* Set the first two and the backlog's profile, and leave the rest zero. */
struct perf_stacks {
	struct perf_machine *machine;
	/* Copies of stacks are from an architecture that we can walk. */
	bool can_walk;
	struct copy_walker walker;
	struct backlog backlog;
};

/*
 * Appends the frames of a sample to the backlog, and returns the trail that they go on from. That
 * has no end if there is no telling whether the stack is whole.
 */
struct trail perf_stacks__add(struct perf_stacks *stacks, const struct perf_sample *sample,
			      u64 time);
