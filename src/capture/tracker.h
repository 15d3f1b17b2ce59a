/* Follows the tasks and mappings of the targets, and opens each mapped file while it is there. */
#pragma once

#include "capture/batch.h"
#include "capture/perf_ring.h"
#include "capture/ring/scope.h"
#include "symbols/jit_watch.h"
#include "symbols/registry.h"

struct tracker {
	struct targets *targets;
	/* NULL if it hears of the whole machine. */
	const struct scope *scope;
	/* One for each CPU: a target may map its code on one that is not sampled. */
	perf_ring_vec rings;
	u32 watermark;
	struct registry *registry;
	struct jit_watch jits;
	/* What has been heard, but not handed over. */
	change_vec changes;
	byte_vec records;
	/* The times that a ring has overflowed. */
	u64 losses;
	/* The targets whose mappings /proc did not show us at the start. */
	size_t hidden;
};

/* `scope` is that of sampling without BPF, or NULL. The targets must be marked. The tracker must be
 * closed even after a failure. */
__must_check struct error *tracker__open(struct tracker *tracker, struct targets *targets,
					 const struct scope *scope);
void tracker__close(struct tracker *tracker);
/* Starts afresh on a CPU that has come online. */
__must_check struct error *tracker__add_cpu(struct tracker *tracker, u32 cpu);

/* Takes in a change that is known by other means. A change_fn, whose context is the tracker. */
void tracker__note(void *context, const struct change *change);
/* Takes in what the kernel has said since the last call. */
void tracker__listen(struct tracker *tracker);
/*
 * Moves the changes from before `time`, in order. That time must be from before the last listen:
 * then whatever caused one of them has been heard too, on whichever CPU.
 */
void tracker__hand_over(struct tracker *tracker, u64 time, change_vec *changes);
