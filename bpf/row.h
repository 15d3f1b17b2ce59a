/* Saying whose a row is. */
#pragma once

#include "common.h"

/* Adds to `hash` all that sets rows apart, but for the records that they point at. */
static __always_inline __u64 row__hash(const struct abi_row *row, __u64 hash)
{
	const __u64 *words = (const __u64 *)&row->sample;

	hash = hash__add(hash, (__u32)row->event << 3 | row->wait << 1 | row->guest);
#pragma unroll
	for (__u32 i = 0; i < offsetof(struct abi_sample, process_comm) / sizeof(*words); i++)
		hash = hash__add(hash, words[i]);
	return hash;
}

static __always_inline void task__read_comm(struct task_struct *task, char *comm)
{
	/* The kernel pads the name with NULs. Whole words load faster than a helper returns. */
	const __u32 *from = (const __u32 *)task->comm;

#pragma unroll
	for (__u32 i = 0; i < ABI_COMM_SIZE / sizeof(*from); i++)
		((__u32 *)comm)[i] = from[i];
}

static __always_inline void row__name_task(struct abi_row *row, struct task_struct *task, int pid,
					   int tid, __u64 cgroup)
{
	row->sample.pid = pid;
	row->sample.tid = tid;
	row->sample.cgroup = cgroup;
	row->sample.thread_start = task->start_time;
	row->sample.process_start = task->group_leader->start_time;
	task__read_comm(task, row->sample.comm);
}

/* Fills in what is needed only when a row is first written. */
static __always_inline void row__complete(struct abi_row *row, struct task_struct *task)
{
	row->sample.time = bpf_ktime_get_ns();
	task__read_comm(task->group_leader, row->sample.process_comm);
}
