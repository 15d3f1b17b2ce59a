/* What BPF would have said of a sample's task, made up from perf's records and from /proc. */
#pragma once

#include "abi.h"
#include "capture/cgroup_names.h"
#include "symbols/spaces.h"

struct ring_task {
	KEY(u32 tid;)
	u64 start;
	/* When it was last renamed; and its name since then, and before. */
	u64 renamed;
	char comm[ABI_COMM_SIZE], old_comm[ABI_COMM_SIZE];
	/* Of a process: its cgroup, and whether that has been looked up since the last drain. */
	u64 cgroup;
	bool cgroup_is_fresh;
	/* It is forgotten at the second drain after its exit; a leader, after that of its process.
	 */
	u8 drains_gone;
};

/* Set the first three, and leave the rest zero. */
struct ring_tasks {
	struct abi_hierarchies hierarchies;
	struct spaces *spaces;
	struct cgroup_names *cgroups;
	TABLE(struct ring_task) known;
};

void ring_tasks__free(struct ring_tasks *tasks);
void ring_tasks__apply(struct ring_tasks *tasks, const struct change *change);
void ring_tasks__end_drain(struct ring_tasks *tasks);

/* Fills in the rest of a sample that has its ids and its time. */
void ring_tasks__describe(struct ring_tasks *tasks, struct abi_sample *sample);
