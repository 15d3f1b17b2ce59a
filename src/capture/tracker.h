/* Follows the tasks and mappings of the targets, and opens each mapped file while it is there. */
#pragma once

#include "capture/batch.h"
#include "capture/perf_ring.h"
#include "capture/targets.h"
#include "symbols/registry.h"

struct tracker {
	const struct targets *targets;
	/* One for each CPU: a target may map its code on one that is not sampled. */
	VEC(struct perf_ring) rings;
	struct registry *registry;
	/* What has been heard, but not handed over. */
	change_vec changes;
	byte_vec records;
	/* The times that a ring has overflowed. */
	u64 losses;
};

/* The targets must be marked. The tracker must be closed even after a failure. */
__must_check struct error *tracker__open(struct tracker *tracker, const struct targets *targets);
void tracker__close(struct tracker *tracker);

/* Takes in a change that is known by other means. A change_fn, whose context is the tracker. */
void tracker__note(void *context, const struct change *change);
/* Takes in what the kernel has said since the last call. */
void tracker__listen(struct tracker *tracker);
/*
 * Moves the changes from before `time`, in order. That time must be from before the last listen:
 * then whatever caused one of them has been heard too, on whichever CPU.
 */
void tracker__hand_over(struct tracker *tracker, u64 time, change_vec *changes);
