/* Which task is running, whether it is a target, and which generation of its mappings it sees. */
#pragma once

#include "common.h"

#define MAX_NAMESPACE_DEPTH 32
#define PROCESS_SLOTS 4096

SHARED_ARRAY(targets, __u64);

/* Processes share these, which is harmless: a needless change of generation only starts a row. */
static struct process_slot {
	/* Counts the times that code was mapped. */
	__u32 generation;
	/* The process whose exec is loading a new program, if any. */
	int loading;
} process_slots[PROCESS_SLOTS];

static __always_inline struct process_slot *task__slot(struct task_struct *task)
{
	return &process_slots[(__u32)task->tgid % PROCESS_SLOTS];
}

/* A hash that changes whenever an address of the task may have changed its meaning. */
static __always_inline __u64 task__space(struct task_struct *task)
{
	__u64 hash = hash__add(config.seed, (__u64)task->tgid << 32 | task__slot(task)->generation);

	return hash__add(hash__add(hash, task->group_leader->start_time), task->self_exec_id);
}

/* The id of a thread as our pid namespace sees it, or -1 if it does not. */
static __always_inline int task__id(struct task_struct *task)
{
	if (!config.pid_namespace)
		return task->pid;

	struct pid *pid = BPF_CORE_READ(task, thread_pid);

	__u32 depth = BPF_CORE_READ(pid, level);

	for (__u32 level = 1; level <= MAX_NAMESPACE_DEPTH && level <= depth; level++) {
		/* Not as a struct upid: each type that is named costs a search at start-up. */
		struct pid *shifted = (void *)pid + level * bpf_core_field_size(pid->numbers[0]);

		if (BPF_CORE_READ(shifted, numbers[0].ns, ns.inum) == config.pid_namespace)
			return BPF_CORE_READ(shifted, numbers[0].nr);
	}
	return -1;
}

static __always_inline int task__process_id(struct task_struct *task)
{
	return config.pid_namespace ? task__id(task->group_leader) : task->tgid;
}

static __always_inline bool targets__has(enum abi_target_kind kind, __u32 id)
{
	__u64 *word = array__at(&targets, ABI_TARGET_WORD(kind, id));

	return word && *word & ABI_TARGET_BIT(id);
}

static __always_inline void targets__set(enum abi_target_kind kind, __u32 id, bool wanted)
{
	__u64 *word = array__at(&targets, ABI_TARGET_WORD(kind, id));

	if (word && wanted)
		__sync_fetch_and_or(word, ABI_TARGET_BIT(id));
	else if (word)
		__sync_fetch_and_and(word, ~ABI_TARGET_BIT(id));
}

static __always_inline bool ids__are_targets(int pid, int tid)
{
	if (pid < 0 || tid < 0)
		return false;
	if (config.by_process && targets__has(ABI_TARGET_PROCESS, pid))
		return true;
	return config.by_thread ? targets__has(ABI_TARGET_THREAD, tid) : !config.by_process;
}

static __always_inline bool task__is_still_us(struct task_struct *task, int pid)
{
	return config.command_pid && (__u32)pid == config.command_pid &&
	       task->self_exec_id == task->parent_exec_id;
}

/* Of the running task. */
static __always_inline bool task__is_target(struct task_struct *task, int pid, int tid)
{
	if (config.by_uid && (__u32)bpf_get_current_uid_gid() != config.uid)
		return false;
	return !task__is_still_us(task, pid) && ids__are_targets(pid, tid);
}

/*
 * Kernel threads and the workers of io_uring have no user side, and an exiting task has lost it.
 * In the middle of exec, the saved registers still belong to the program that is gone.
 */
static __always_inline bool task__has_user_side(struct task_struct *task)
{
	struct mm_struct *mm = task->mm;

	if (task->flags & PF_KTHREAD || !mm || !mm->start_code || !task__registers(task)->ip)
		return false;
	return task__slot(task)->loading != task->tgid ||
	       !BPF_CORE_READ_BITFIELD_PROBED(task, in_execve);
}
