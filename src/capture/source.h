/*
 * The running machinery in the kernel, and the work of emptying it. All here is quick, and none of
 * it waits for a name: a late reader loses samples, and files that are soon deleted.
 *
 * There are two kinds: BPF (sampler.h), and where that cannot be had, perf's plain ring (ring/).
 */
#pragma once

#include "capture/tracker.h"

struct source;

struct source_methods {
	void (*free)(struct source *source);
	/* Appends the descriptors that become readable when there is something to listen to. */
	void (*descriptors)(const struct source *source, u32_vec *fds);
	/* The kernel's memory that its own rings hold. */
	size_t (*ring_bytes)(const struct source *source);
	void (*enable)(struct source *source, bool on);
	/* Starts afresh on a CPU that has come online. */
	struct error *(*add_cpu)(struct source *source, u32 cpu);
	/* Takes in what the kernel has said since the last call. */
	void (*listen)(struct source *source);
	/* Fills in a drain with all since the last one. */
	void (*drain)(struct source *source, struct batch *batch);
	/* Only the samples that wait to be walked, with the changes that they need; or NULL. */
	struct batch *(*unwalked)(struct source *source);
};

struct source {
	const struct source_methods *methods;
	struct targets *targets;
	struct tracker tracker;
	/* The kernel has asked for a drain before its time. */
	bool filling;
	bool enabled;
	/* Of the tracker's losses, and the CPUs that could not be added: those not yet in a ledger.
	 */
	u64 losses_told, cpus_missed;
};

void source__free(struct source *source);
void source__descriptors(const struct source *source, u32_vec *fds);
size_t source__ring_bytes(const struct source *source);
void source__enable(struct source *source, bool on);
void source__add_cpu(struct source *source, u32 cpu);
/* All since the last drain, which was at `since`; for the caller to free. */
struct batch *source__drain(struct source *source, u64 since);
