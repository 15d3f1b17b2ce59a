/* Who is sampled. The BPF program decides for each sample; this tells it whom to look for. */
#pragma once

#include "abi.h"
#include "base/error.h"
#include "base/vec.h"

/* Processes and threads add up, and a user, cgroups and CPUs narrow them down. */
struct target_spec {
	bool machine;
	u32_vec pids, tids, cpus;
	string_vec cgroups;
	bool by_uid;
	u32 uid;
};

void target_spec__free(struct target_spec *spec);
/* Nothing was named, so the target is the command, or without one the machine. */
bool target_spec__is_empty(const struct target_spec *spec);

struct named_task {
	u32 id, pid;
	u64 start;
	/* It stands for its process. */
	bool whole;
};

struct targets {
	VEC(struct named_task) tasks;
	string_vec cgroup_folders;
	/* The part that selects targets. */
	struct abi_config config;
	u32_vec online_cpus, sampled_cpus;
	/* Only those that were sampled at first are to be. */
	bool cpus_named;
	/* One more than the highest that may come to be sampled. */
	u32 cpu_limit;
	/* See ABI_TARGET_WORD. It is the kernel's, which keeps it up; or else our own. */
	u64 *marks;
	bool marks_are_ours;
	/* Without BPF, and unless all of the machine is sampled: by pid, those whose events are
	 * open. */
	u64 *followed;
};

/* Checks that the targets exist. `command_pid` is zero if there is no command. */
__must_check struct error *targets__find(struct targets *targets, const struct target_spec *spec,
					 u32 command_pid);
void targets__free(struct targets *targets);

/* Marks the targets and their descendants in the kernel's sets, or if that is NULL in our own. */
void targets__mark(struct targets *targets, u64 *marks);
/* Whether a process may have samples. */
bool targets__include(const struct targets *targets, u32 pid);
/* Tasks were named, and all have exited. */
bool targets__are_gone(const struct targets *targets);
/* Takes in a CPU that has come online, and returns whether it is to be sampled. */
bool targets__add_cpu(struct targets *targets, u32 cpu);

/* For sampling without BPF. Appends the processes that are targets now, and those of which only
 * threads are. */
void targets__list_processes(const struct targets *targets, u32_vec *whole, u32_vec *in_part);
/* Whether the user has named it, or it is the command. */
bool targets__name_process(const struct targets *targets, u32 pid);
/* From now on, only the processes that this is called for are included. */
void targets__follow(struct targets *targets, u32 pid);
