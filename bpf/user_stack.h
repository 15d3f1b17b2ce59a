/* Walking the user stack of the running task, into a record at the end of a shard's log. */
#pragma once

#include "shard.h"
#include "tasks.h"

SHARED_ARRAY(cpus, struct abi_cpu);
SHARED_ARRAY(tables, struct walk_tables);

static __always_inline struct walk_index tables__index(void)
{
	return (struct walk_index){ array__at(&tables, 0), config.heap_words - 1 };
}

__noinline __u64 tables__rule(__u32 space_position, __u64 address)
{
	struct walk_index index = tables__index();

	if (!index.tables || !space_position)
		return RULE_OF_KIND(RULE_NOT_LOADED).bits;
	return walk_index__rule(index, space_position, address).bits;
}

static __always_inline struct walk_rule cached_rule(struct abi_cpu *cpu, __u64 address)
{
	__u64 key = address + cpu->space;
	struct abi_cached_rule *cached = &cpu->cache[(key * HASH_FACTOR >> 40) % ABI_CACHED_RULES];

	if (cached->key == key)
		return cached->rule;

	struct walk_rule rule = { .bits = tables__rule(cpu->space_position, address) };
	/* The sampled address is seldom seen twice, and would only push out a caller's. */
	if (rule.kind < RULE_NOT_CODE && cpu->walk.at.frames)
		*cached = (struct abi_cached_rule){ key, rule };
	return rule;
}

__noinline int read_window(__u32 size, __u64 address)
{
	struct abi_cpu *cpu = array__at(&cpus, bpf_get_smp_processor_id());

	return cpu && size <= WALK_WINDOW &&
	       !bpf_probe_read_user(cpu->walk.window, size, (const void *)address);
}

static __always_inline bool read_user(void *unused, void *window, __u32 size, __u64 address)
{
	return read_window(size, address);
}

struct user_job {
	struct abi_cpu *cpu;
	struct abi_stack *stack;
};

static long user_step(__u32 unused, struct user_job *job)
{
	struct abi_cpu *cpu = job->cpu;
	struct walk *walk = &cpu->walk;
	struct walk_rule rule = cached_rule(cpu, walk__address(walk));

	if (walk->at.frames)
		cpu->hash = hash__add(cpu->hash, walk->at.pc);
	cpu->end = walk__step(walk, read_user, NULL, rule, job->stack->callers);
	return cpu->end != WALK_GOES_ON;
}

/* The id of the stack includes its address space, so userspace translates each record only once. */
static __always_inline bool user_stack(struct abi_stack *stack, struct abi_cpu *cpu,
				       struct task_struct *task)
{
	struct user_job job = { cpu, stack };
	struct walk_index index = tables__index();

	if (!index.tables)
		return false;
	cpu->hash = cpu->space = task__space(task);
	cpu->space_position = walk_index__space(index, task->tgid, cpu->space);
	walk__start(&cpu->walk, task__registers(task), task->mm->start_stack);
	bpf_loop(WALK_MAX_FRAMES + 1, user_step, &job, 0);

	__u32 frames = cpu->walk.at.frames;
	stack__seal(stack, cpu->hash, frames ? frames - 1 : 0, cpu->end);
	return true;
}
