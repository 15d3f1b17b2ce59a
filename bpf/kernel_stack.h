/* Taking the kernel's stack, which its own unwinder walks, into a record. */
#pragma once

#include "shard.h"

#define KERNEL_STACK_WORDS (ABI_WORDS(struct abi_stack) + ABI_MAX_KERNEL_FRAMES + 1)

struct kernel_job {
	const struct abi_seat *seat;
	struct abi_stack *stack;
};

/* The hash grows in the record's id, where the verifier does not follow its value. */
static long kernel_step(__u32 depth, struct kernel_job *job)
{
	__u32 at = depth % (ABI_MAX_KERNEL_FRAMES + 1);
	__u64 caller = job->seat->kernel_callers[at];

	job->stack->callers[at] = caller;
	job->stack->head.id = hash__add(job->stack->head.id, caller);
	return 0;
}

/*
 * By way of the seat. The helper clears all the room that it does not use; and given a place in the
 * log, it makes a recent verifier go over the whole handler again.
 */
static __always_inline void kernel_stack(struct abi_seat *seat, struct abi_stack *stack,
					 void *context)
{
	const __u64 skip_sampled_address = 1;
	long size = bpf_get_stack(context, seat->kernel_callers,
				  ABI_MAX_KERNEL_FRAMES * sizeof(__u64), skip_sampled_address);
	__u32 depth = size < 0 ? 0 : (__u64)size / sizeof(__u64);
	bool cut = size < 0 || depth + 1 >= config.max_kernel_frames;
	struct kernel_job job = { seat, stack };

	stack->head.id = config.seed;
	bpf_loop(depth, kernel_step, &job, 0);
	stack__seal(stack, stack->head.id, depth, cut ? WALK_KERNEL_CUT : WALK_COMPLETE);
}
