/* The work of one sample: filter it, take its stacks, and add it to its row. */
#pragma once

#include "kernel_stack.h"
#include "spill.h"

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

/* The position of a stack that has just been built, now kept; or of its earlier twin. */
__noinline __u32 intern_stack(__u32 number, __u32 position)
{
	struct abi_shard *shard = shard__get(number);
	const struct abi_record *stack =
		shard ? shard__at(shard, position, ABI_WORDS(*stack)) : NULL;

	if (!stack || !position)
		return 0;

	long found = shard__find(number, stack->id);
	return found >= 0 ? found : shard__keep(shard, found, position, stack->words);
}

static __always_inline void row__complete(struct abi_row *row, struct task_struct *task)
{
	row->sample.time = bpf_ktime_get_ns();
	task__read_comm(task->group_leader, row->sample.process_comm);
}

/* Adds a sample to its row. Its stacks lie past the end of the log, and are kept only if new. */
static __always_inline bool count(struct abi_shard *shard, __u32 number, struct abi_row *fresh,
				  struct task_struct *task)
{
	long found = shard__find(number, fresh->head.id);
	struct abi_row *row;

	if (found >= 0) {
		row = shard__at(shard, found, ABI_WORDS(*row));
		if (!row)
			return false;
		row->samples++;
		row->period += fresh->period;
		return true;
	}
	fresh->kernel_stack = intern_stack(number, fresh->kernel_stack);
	fresh->user_stack = intern_stack(number, fresh->user_stack);
	row = shard__at(shard, shard->used, ABI_WORDS(*row));
	if (!row)
		return false;
	*row = *fresh;
	row__complete(row, task);
	/* A stack may have taken the slot that was free a moment ago. */
	shard__keep(shard, shard__find(number, row->head.id), shard->used, ABI_WORDS(*row));
	return true;
}

/* Builds the stacks past the end of the log, and fills in the row. Returns where they end. */
static __always_inline __u32 describe(struct bpf_perf_event_data *context, struct abi_shard *shard,
				      struct abi_cpu *cpu, struct task_struct *task,
				      struct abi_row *row)
{
	struct abi_sample *sample = &row->sample;
	__u64 ip = context->regs.rip, hash = config.seed;
	__u32 end = shard->used;
	struct abi_stack *stack;

	row->samples = 1;
	row->period = context->sample_period;
	sample->thread_start = task->start_time;
	sample->process_start = task->group_leader->start_time;
	task__read_comm(task, sample->comm);

	if (!arch__is_kernel_address(ip)) {
		sample->user_ip = ip;
	} else if ((stack = shard__at(shard, end, KERNEL_STACK_WORDS))) {
		kernel_stack(stack, context);
		sample->kernel_ip = ip;
		row->kernel_stack = end;
		end += stack->head.words;
		hash = stack->head.id;
	}

	cpu->end = WALK_COMPLETE;
	stack = shard__at(shard, end, ABI_WORDS(*stack) + WALK_MAX_FRAMES);
	if (stack && task__has_user_side(task)) {
		user_stack(stack, cpu, task);
		/* A precise event's address names the leaf; the walk starts from the registers. */
		sample->user_ip = sample->user_ip ?: arch__place(task__registers(task));
		row->user_stack = end;
		end += stack->head.words;
		hash = hash__add(hash, stack->head.id);
	}
	row->head = (struct abi_record){ .id = sample__hash(sample, hash),
					 .words = ABI_WORDS(*row),
					 .kind = ABI_ROW };
	return end;
}

static __always_inline void sample__settle(struct bpf_perf_event_data *context, struct abi_cpu *cpu,
					   struct abi_shard *shard, __u32 number)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct abi_row row = { .sample = { .pid = task__process_id(task), .tid = task__id(task) } };

	if (!task__is_target(task, row.sample.pid, row.sample.tid)) {
		shard->filtered++;
		return;
	}

	__u32 end = describe(context, shard, cpu, task, &row);
	bool has_room = shard__has_room(shard);
	if (cpu->end == WALK_MISSED || !has_room) {
		row__complete(&row, task);
		if (spill(shard, end, &row, cpu, task)) {
			shard->spilled++;
			return;
		}
	}
	/* With no room to spill it, a sample is still counted, with the frames that it has. */
	if (!has_room || !count(shard, number, &row, task))
		shard->no_room++;
}

static __always_inline void sample__take(struct bpf_perf_event_data *context)
{
	__u32 number = bpf_get_smp_processor_id();
	struct abi_cpu *cpu = array__at(&cpus, number);

	if (!cpu)
		return;
	number = number * 2 + (__sync_fetch_and_add(&cpu->gate, 1) >= ABI_GATE_SHARD);

	struct abi_shard *shard = shard__get(number);
	if (shard)
		sample__settle(context, cpu, shard, number);
	__sync_fetch_and_add(&cpu->gate, 1);
}
