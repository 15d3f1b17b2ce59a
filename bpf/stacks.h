/* Taking the user and kernel stacks of the running task, as records at the end of a shard's log. */
#pragma once

#include "shard.h"

struct stack_job {
	struct walk *walk;
	struct abi_stack *stack;
};

static __always_inline void stack__seal(struct abi_stack *stack, __u64 hash, __u32 depth,
					enum walk_end end)
{
	stack->head = (struct abi_record){
		.id = hash__add(hash, end),
		.words = ABI_WORDS(*stack) + depth,
		.kind = ABI_STACK,
		.end = end,
	};
}

static __always_inline bool read_user(void *unused, void *to, __u32 size, __u64 address)
{
	return !bpf_probe_read_user(to, size, (const void *)address);
}

static long user_step(__u32 unused, struct stack_job *job)
{
	struct walk *walk = job->walk;
	enum walk_end end = walk__step(walk, read_user, NULL);
	__u64 depth = walk->depth;

	/* The sampled address is a frame too. */
	if (end == WALK_GOES_ON && depth >= ABI_MAX_USER_FRAMES - 1)
		end = WALK_TOO_DEEP;
	if (end != WALK_GOES_ON) {
		walk->end = end;
		return 1;
	}
	job->stack->callers[depth % ABI_MAX_USER_FRAMES] = walk->pc;
	walk->hash = hash__add(walk->hash, walk->pc);
	walk->depth = depth + 1;
	return 0;
}

/* The id of the stack includes `space`, so userspace translates each record only once. */
static __always_inline struct abi_stack *user_stack(struct abi_shard *shard, struct walk *walk,
						    const struct arch_saved_registers *saved,
						    __u64 space)
{
	struct stack_job job = {
		.walk = walk,
		.stack = shard__at(shard, shard->used, ABI_WORDS(*job.stack) + ABI_MAX_USER_FRAMES),
	};

	if (!job.stack)
		return NULL;
	walk__start(walk, saved);
	walk->hash = space;
	bpf_loop(ABI_MAX_USER_FRAMES, user_step, &job, 0);
	stack__seal(job.stack, walk->hash, walk->depth, walk->end);
	return job.stack;
}

static long kernel_hash_step(__u32 depth, struct stack_job *job)
{
	job->walk->hash = hash__add(job->walk->hash,
				    job->stack->callers[depth % (ABI_MAX_KERNEL_FRAMES + 1)]);
	return 0;
}

static __always_inline struct abi_stack *kernel_stack(struct abi_shard *shard, struct walk *walk,
						      struct bpf_perf_event_data *context)
{
	struct stack_job job = {
		.walk = walk,
		.stack = shard__at(shard, shard->used,
				   ABI_WORDS(*job.stack) + ABI_MAX_KERNEL_FRAMES + 1),
	};

	if (!job.stack)
		return NULL;

	const __u64 skip_sampled_address = 1;
	long size = bpf_get_stack(context, job.stack->callers,
				  ABI_MAX_KERNEL_FRAMES * sizeof(__u64), skip_sampled_address);
	__u32 depth = size < 0 ? 0 : (__u64)size / sizeof(__u64);
	bool cut = size < 0 || depth + 1 >= config.max_kernel_frames;

	walk->hash = config.seed;
	bpf_loop(depth, kernel_hash_step, &job, 0);
	stack__seal(job.stack, walk->hash, depth, cut ? WALK_KERNEL_CUT : WALK_COMPLETE);
	return job.stack;
}
