/* Without BPF to pick the targets, events are opened on each of their threads, and inherited. */
#pragma once

#include "capture/targets.h"

struct scoped_thread {
	u32 tid;
	/* Or else it is only followed, for the code that it maps. */
	bool sampled;
	/* Its future threads and children are sampled too. */
	bool inherited;
};

struct scope {
	VEC(struct scoped_thread) threads;
	/* Events are of CPUs, and not of threads. */
	bool machine_wide;
	/* We may sample the kernel. */
	bool kernel;
	/* Where the targets are not named one by one: how many processes are taken, and how many
	 * refused. */
	size_t taken, refused;
};

/* Works out what we may sample of the targets, and marks those processes in them. */
__must_check struct error *scope__find(struct scope *scope, struct targets *targets);
void scope__free(struct scope *scope);
