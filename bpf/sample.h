/* The work of one sample: filter it, take its stacks, and add it to its row. */
#pragma once

#include "stacks.h"
#include "tasks.h"

SHARED_ARRAY(cpus, struct abi_cpu);

static __always_inline __u64 sample__hash(const struct abi_sample *sample, __u64 hash)
{
	const __u64 *words = (const __u64 *)sample;

#pragma unroll
	for (__u32 i = 0; i < offsetof(struct abi_sample, process_comm) / sizeof(*words); i++)
		hash = hash__add(hash, words[i]);
	return hash;
}

static __always_inline void task__read_comm(struct task_struct *task, char *comm)
{
	/* The kernel pads the name with NULs. Whole words load faster than a helper call returns.
	 */
	const __u32 *from = (const __u32 *)task->comm;

#pragma unroll
	for (__u32 i = 0; i < ABI_COMM_SIZE / sizeof(*from); i++)
		((__u32 *)comm)[i] = from[i];
}

/* Adds a sample to its row. `user` is at the end of the log, and is kept only for a new row. */
static __always_inline bool count(struct abi_shard *shard, struct abi_row *fresh,
				  const struct abi_stack *user, struct task_struct *task)
{
	__u64 stacks = hash__add(user ? user->head.id : config.seed, fresh->kernel_stack);
	__u64 id = sample__hash(&fresh->sample, stacks);
	long found = shard__find(shard, id);
	struct abi_row *row;

	if (found >= 0) {
		row = shard__at(shard, found, ABI_WORDS(*row));
		if (!row)
			return false;
		row->samples++;
		row->period += fresh->period;
		return true;
	}
	if (user) {
		fresh->user_stack = shard__intern(shard, user);
		/* The stack may have taken the row's slot. */
		found = shard__find(shard, id);
	}
	row = shard__at(shard, shard->used, ABI_WORDS(*row));
	if (!row)
		return false;
	*row = *fresh;
	row->head = (struct abi_record){ .id = id, .words = ABI_WORDS(*row), .kind = ABI_ROW };
	row->sample.time = bpf_ktime_get_ns();
	task__read_comm(task->group_leader, row->sample.process_comm);
	shard__keep(shard, found, ABI_WORDS(*row));
	return true;
}

static __always_inline bool record(struct bpf_perf_event_data *context, struct abi_shard *shard,
				   struct walk *walk, struct task_struct *task, struct abi_row *row)
{
	struct abi_sample *sample = &row->sample;
	const struct abi_stack *user = NULL;
	__u64 ip = context->regs.rip;

	if (!shard__has_room(shard))
		return false;
	row->samples = 1;
	row->period = context->sample_period;
	sample->thread_start = task->start_time;
	sample->process_start = task->group_leader->start_time;
	task__read_comm(task, sample->comm);

	if (arch__is_kernel_address(ip)) {
		const struct abi_stack *kernel = kernel_stack(shard, walk, context);

		if (!kernel)
			return false;
		sample->kernel_ip = ip;
		row->kernel_stack = shard__intern(shard, kernel);
	} else {
		sample->user_ip = ip;
	}
	if (task__has_user_side(task)) {
		const struct arch_saved_registers *saved = task__registers(task);

		/* A precise event's address names the leaf; the walk starts from the registers. */
		sample->user_ip = sample->user_ip ?: saved->ip;
		user = user_stack(shard, walk, saved, task__space(task));
		if (!user)
			return false;
	}
	return count(shard, row, user, task);
}

static __always_inline void sample__take(struct bpf_perf_event_data *context)
{
	__u32 number = bpf_get_smp_processor_id();
	struct abi_cpu *cpu = array__at(&cpus, number);

	if (!cpu)
		return;

	__u64 gate = __sync_fetch_and_add(&cpu->gate, 1);
	struct abi_shard *shard = array__at(&shards, number * 2 + !!(gate & ABI_GATE_SHARD));
	if (shard) {
		struct task_struct *task = bpf_get_current_task_btf();
		struct abi_row row = {
			.sample = { .pid = task__process_id(task), .tid = task__id(task) },
		};

		if (!task__is_target(task, row.sample.pid, row.sample.tid))
			shard->filtered++;
		else if (!record(context, shard, &cpu->walk, task, &row))
			shard->no_room++;
	}
	__sync_fetch_and_add(&cpu->gate, 1);
}
