/* The visit to every thread before a drain, for the waits that no switch tells of. */
#pragma once

#include "waits.h"

/* Only one sweep runs at a time. */
static struct abi_sleeper sleeper;
static struct abi_cgroup_search sleeper_cgroup;
SCRATCH(sleeper_walk, struct walk);

static __always_inline bool task__is_on_cpu(struct task_struct *task)
{
	return BPF_CORE_READ_BITFIELD_PROBED(task, on_cpu);
}

/* Writes out what has passed of a wait. It does so even for none, which keeps its row known. */
static __always_inline void sweep__settle(struct seq_file *out, struct task_struct *task,
					  struct wait *wait, __u64 from)
{
	__u64 now = bpf_ktime_get_ns();
	struct wait seen = *wait;
	struct abi_waited part = wait__between(&seen, from,
					       seen.ended
						       ?: task__is_on_cpu(task) ? from
										: now);

	if (seen.row && __sync_val_compare_and_swap(
				&wait->settled, from,
				seen.ended ? 0 : from + part.asleep + part.runnable) == from) {
		part.head.end = !seen.ended && !task__is_on_cpu(task);
		bpf_seq_write(out, &part, sizeof(part));
	}
}

static __always_inline bool sweep__wants(struct task_struct *task, int pid)
{
	const struct abi_seat *seat = seat__get(task->thread_info.cpu * config.seats);

	if (!seat || !seat->tracing || task->exit_state || task__is_still_us(task, pid) ||
	    (config.by_uid && BPF_CORE_READ(task, cred, uid.val) != config.uid))
		return false;
	cgroup_search__run(&sleeper_cgroup, BPF_CORE_READ(task, cgroups));
	return sleeper_cgroup.answer.is_target;
}

/* Its memory cannot be read from here, so userspace gets the registers and walks from them. */
static __always_inline void sleeper__describe(struct task_struct *task, struct walk *walk)
{
	struct abi_spill *spill = &sleeper.spill;
	struct abi_sample *sample = &spill->row.sample;

	sleeper.kernel_size =
		bpf_get_task_stack(task, sleeper.kernel_callers, sizeof(sleeper.kernel_callers), 0);
	sample->kernel_ip = ABI_IN_SCHEDULER;
	spill->cpu = task->thread_info.cpu;
	spill->kernel_pid = task->tgid;
	spill->space = task__space(task);
	if (!task__has_user_side(task))
		return;
	walk__start(walk, task__registers(task), task->mm->start_stack);
	bpf_probe_read_kernel(&spill->state, sizeof(spill->state), &walk->at);
	sample->user_ip = arch__place(task__registers(task));
	sleeper.stack_top =
		task->pid == task->tgid ? task->mm->start_stack : task->thread.ARCH_THREAD_POINTER;
}

/* Begins a wait for a thread that left its CPU before we were looking. */
static __always_inline void sweep__adopt(struct seq_file *out, struct task_struct *task,
					 struct wait *wait, int pid, int tid)
{
	__u64 switches = task->nvcsw + task->nivcsw;
	struct walk *walk = array__at(&sleeper_walk, 0);
	struct abi_row *row = &sleeper.spill.row;

	if (!walk || task__is_on_cpu(task) || !sweep__wants(task, pid))
		return;
	*row = (struct abi_row){ .samples = 1,
				 .event = off_cpu_event(),
				 .wait = task->__state == TASK_RUNNING ? ABI_RUNNABLE
								       : ABI_ASLEEP };
	row__name_task(row, task, pid, tid, sleeper_cgroup.answer.id);
	row__complete(row, task);
	sleeper__describe(task, walk);
	row->head = (struct abi_record){ .id = row__hash(row, row->sample.time),
					 .words = ABI_WORDS(*row),
					 .kind = ABI_SPILL };
	sleeper.head = (struct abi_record){ .words = ABI_WORDS(sleeper), .kind = ABI_SLEEPER };
	/* If it has run meanwhile, the switches have it. */
	if (task__is_on_cpu(task) || switches != task->nvcsw + task->nivcsw)
		return;
	wait__open(wait, row->head.id, row->sample.time, row->wait == ABI_RUNNABLE);
	bpf_seq_write(out, &sleeper, sizeof(sleeper));
}

static __always_inline void sweep__visit(struct seq_file *out, struct task_struct *task)
{
	int pid = task__process_id(task), tid = task__id(task);
	struct wait *wait = ids__are_targets(pid, tid) ? task__wait(task, true) : NULL;

	if (!wait)
		return;

	/* An addition, so that the rest of the wait is read after it. */
	__u64 from = __sync_fetch_and_add(&wait->settled, 0);
	if (from)
		sweep__settle(out, task, wait, from);
	else
		sweep__adopt(out, task, wait, pid, tid);
}
