/* Who is sampled. The BPF program decides for each sample; this tells it whom to look for. */
#pragma once

#include "capture/probe.h"

/* Processes and threads add up, and a user and CPUs narrow them down. */
struct target_spec {
	bool machine;
	u32_vec pids, tids, cpus;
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
	/* The part that selects targets. */
	struct abi_config config;
	u32_vec online_cpus, sampled_cpus;
	struct probe *probe;
};

/* Checks that the targets exist. `command_pid` is zero if there is no command. */
__must_check struct error *targets__find(struct targets *targets, const struct target_spec *spec,
					 u32 command_pid);
void targets__free(struct targets *targets);

/* Tells the kernel of the targets and their descendants. It keeps track from then on. */
void targets__mark(struct targets *targets, struct probe *probe);
/* Whether a process may have samples. */
bool targets__include(const struct targets *targets, u32 pid);
/* Tasks were named, and all have exited. */
bool targets__are_gone(const struct targets *targets);
