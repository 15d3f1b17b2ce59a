/* Walking the user stack of the running task, into a record at the end of a shard's log. */
#pragma once

#include "seat.h"
#include "shard.h"
#include "tasks.h"

/*
 * Where the kernel guards against speculation, returning from a callback costs more than a step.
 * But each step in it is more code to verify, and to fetch.
 */
#define STEPS_AT_ONCE 2

SHARED_ARRAY(tables, struct walk_tables);

static __always_inline struct walk_index tables__index(void)
{
	return (struct walk_index){ array__at(&tables, 0), config.heap_words - 1 };
}

__noinline __u64 tables__rule(__u32 number, __u64 address)
{
	struct walk_index index = tables__index();
	struct abi_seat *seat = seat__get(number);

	if (!index.tables || !seat)
		return RULE_OF_KIND(RULE_NOT_LOADED).bits;
	if (!seat->space_position)
		seat->space_position =
			walk_index__space(index, bpf_get_current_task_btf()->tgid, seat->space);
	if (!seat->space_position)
		return RULE_OF_KIND(RULE_NOT_LOADED).bits;
	return walk_index__rule(index, seat->space_position, address).bits;
}

/*
 * The outer frames of a stack are mostly those of the sample before, at the same stack pointers.
 * Looking there first keeps to a few pages, and need not wait for the return address to be loaded.
 */
static __always_inline struct walk_rule cached_rule(struct abi_seat *seat, __u32 number,
						    __u64 address)
{
	__u64 key = address + seat->space, sp = seat->walk.at.registers[ARCH_SP];
	struct abi_cached_rule *here = &seat->by_sp[sp / ARCH_STACK_ALIGNMENT % ABI_RULES_BY_SP];
	struct abi_cached_rule *cached =
		&seat->by_pc[(key ^ key / ABI_RULES_BY_PC) % ABI_RULES_BY_PC];

	if (!walk__seldom(here->key != key))
		return here->rule;
	if (cached->key != key) {
		struct walk_rule rule = { .bits = tables__rule(number, address) };

		if (rule.kind >= RULE_NOT_CODE)
			return rule;
		*cached = (struct abi_cached_rule){ key, rule };
	}
	*here = *cached;
	return here->rule;
}

static __always_inline bool read_user(void *unused, void *to, __u32 size, __u64 address)
{
	return !bpf_probe_read_user(to, size, (const void *)address);
}

__noinline int user_fill(__u32 number, __u64 start, __u64 end)
{
	struct abi_seat *seat = seat__get(number);

	return seat && walk_window__fill(&seat->walk.window, read_user, NULL, start, end);
}

static __always_inline bool fill(void *number, __u64 start, __u64 end)
{
	return user_fill((__u64)number, start, end);
}

/* Its source is the number of the seat. */
static __always_inline struct walker seat__walker(struct abi_seat *seat, __u64 number)
{
	return (struct walker){ &seat->walk, fill, (void *)number };
}

__noinline int user_leave(__u32 number, __u64 rule)
{
	struct abi_seat *seat = seat__get(number);

	return seat ? walker__leave(seat__walker(seat, number), (struct walk_rule){ .bits = rule })
		    : WALK_UNREADABLE;
}

static __always_inline enum walk_end leave(void *number, struct walk_rule rule)
{
	return user_leave((__u64)number, rule.bits);
}

struct user_job {
	struct abi_seat *seat;
	__u64 *frames;
	__u64 number;
};

static long user_steps(__u32 unused, struct user_job *job)
{
	struct abi_seat *seat = job->seat;
	__u32 number = job->number;

#pragma unroll
	for (int i = 0; i < STEPS_AT_ONCE; i++) {
		struct walk_rule rule = cached_rule(seat, number, walk__address(&seat->walk));
		enum walk_end end =
			walker__step(seat__walker(seat, number), leave, rule, job->frames);

		if (walk__seldom(end != WALK_GOES_ON)) {
			seat->end = end;
			return 1;
		}
		seat->hash = hash__add(seat->hash,
				       seat->walk.at.pc ^ (__u64)seat->walk.at.arrival << 62);
	}
	return 0;
}

/*
 * Builds the record at `position`, if the task has a user side. Its id includes the address
 * space, so userspace translates each record only once.
 */
static __always_inline int user_stack(__u32 seat_number, __u32 shard_number, __u32 position)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct abi_seat *seat = seat__get(seat_number);
	struct abi_shard *shard = shard__get(shard_number);
	struct abi_stack *stack =
		shard ? shard__at(shard, position, ABI_WORDS(*stack) + WALK_MAX_FRAMES) : NULL;

	if (!seat || !stack || !task__has_user_side(task))
		return 0;

	/* The sampled address is not part of the record: it lands on the header, which is last. */
	struct user_job job = { seat, stack->callers - 1, seat_number };
	seat->hash = seat->space = task__space(task);
	seat->space_position = 0;
	walk__start(&seat->walk, task__registers(task), task->mm->start_stack);
	bpf_loop(WALK_MAX_FRAMES / STEPS_AT_ONCE + 1, user_steps, &job, 0);

	__u32 frames = seat->walk.at.frames;
	stack__seal(stack, seat->hash, frames ? frames - 1 : 0, seat->end);
	return 1;
}
