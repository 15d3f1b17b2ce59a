/*
 * The kernel's stack at a switch. Its unwinder would be most of what a switch costs us, and threads
 * come to the scheduler by few ways. So a stack is remembered with the places on it that hold its
 * return addresses. A frame's size follows from its return address, so a stack of the same height
 * that has them all in the same places is the same stack.
 *
 * The places are found by searching, which also finds stale copies. Those can only cause a miss,
 * and are dropped at the first.
 */
#pragma once

#include "kernel_stack.h"

#define MEMO_CALLERS 32
#define MEMO_PLACES 64
#define MEMO_MAX_HEIGHT 4096
/* A search costs several unwindings, so two stacks that share a memo must not take turns. */
#define MISSES_PER_SEARCH 32

struct stack_memo {
	/* Zero if there is no stack. */
	__u64 key;
	/* The stack in hand, from the tracepoint's arguments up. */
	__u64 bottom, top, word;
	__u32 misses, depth, count;
	/* A bit for each caller: those that have a place, and those found there just now. */
	__u32 placed, seen;
	bool pruning;
	struct {
		__u16 offset, caller;
	} places[MEMO_PLACES];
	struct abi_record head;
	__u64 callers[MEMO_CALLERS];
};

#define MEMO_RECORD_SIZE (sizeof(struct abi_record) + MEMO_CALLERS * sizeof(__u64))

SCRATCH(stack_memos, struct stack_memo);

static __always_inline __u64 stack_memo__word(const struct stack_memo *memo, __u32 offset)
{
	__u64 word;

	bpf_probe_read_kernel(&word, sizeof(word), (const void *)(memo->bottom + offset));
	return word;
}

static long memo_check_step(__u32 number, struct stack_memo **job)
{
	struct stack_memo *memo = *job;
	__u16 *offset = &memo->places[number % MEMO_PLACES].offset;
	__u32 caller = memo->places[number % MEMO_PLACES].caller % MEMO_CALLERS;

	if (!*offset)
		return 0;
	if (stack_memo__word(memo, *offset) == memo->callers[caller]) {
		memo->seen |= 1U << caller;
	} else if (memo->pruning) {
		*offset = 0;
	} else {
		memo->seen = 0;
		return 1;
	}
	return 0;
}

static __always_inline bool stack_memo__holds(struct stack_memo *memo, bool pruning)
{
	struct stack_memo *job = memo;

	memo->seen = 0;

	memo->pruning = pruning;
	bpf_loop(memo->count, memo_check_step, &job, 0);
	return memo->seen == memo->placed;
}

/* One step for each pair of a word of the stack and a caller. */
static long memo_search_step(__u32 number, struct stack_memo **job)
{
	struct stack_memo *memo = *job;
	__u32 caller = number % MEMO_CALLERS, offset = number / MEMO_CALLERS * sizeof(__u64);

	if (!caller)
		memo->word = stack_memo__word(memo, offset);
	if (caller >= memo->depth || memo->word != memo->callers[caller])
		return 0;

	__u32 place = memo->count++ % MEMO_PLACES;
	memo->places[place].offset = offset;
	memo->places[place].caller = caller;
	memo->placed |= 1U << caller;
	return 0;
}

/* False if it cannot be told again, as where return addresses are signed. */
static __always_inline bool stack_memo__learn(struct stack_memo *memo,
					      const struct abi_stack *stack)
{
	__u64 height = memo->top - memo->bottom, depth = stack->head.words - ABI_WORDS(*stack);
	struct stack_memo *job = memo;

	if (depth > MEMO_CALLERS || height > MEMO_MAX_HEIGHT)
		return false;
	bpf_probe_read_kernel(&memo->head, MEMO_RECORD_SIZE, stack);
	memo->depth = depth;
	memo->count = memo->placed = 0;
	bpf_loop(height / sizeof(__u64) * MEMO_CALLERS, memo_search_step, &job, 0);

	/* Only the innermost may lack a place: our own, which lie below the arguments. */
	__u32 placed = memo->placed, lacking = (placed & -placed) - 1;
	return memo->count <= MEMO_PLACES && lacking < 1U << ABI_MAX_HOOK_FRAMES / 2 &&
	       (placed | lacking) == (1ULL << depth) - 1;
}

static __always_inline void switch_stack(struct abi_seat *seat, struct abi_stack *stack,
					 void *arguments)
{
	const struct arch_saved_registers *registers = task__registers(bpf_get_current_task_btf());
	__u64 ends[2], pointers[2] = { (__u64)arguments, (__u64)registers };

	/* To the verifier, a copy is only a number. */
	bpf_probe_read_kernel(ends, sizeof(ends), pointers);

	__u64 key = hash__add(hash__add(config.seed, ends[1] - ends[0]), registers->syscall);
	struct stack_memo *memo = array__at(&stack_memos, key & (config.stack_memos - 1));
	if (!memo)
		return kernel_stack(seat, stack, arguments);

	memo->bottom = ends[0];
	memo->top = ends[1];
	if (memo->key == key && stack_memo__holds(memo, false)) {
		bpf_probe_read_kernel(stack, MEMO_RECORD_SIZE, &memo->head);
		return;
	}
	kernel_stack(seat, stack, arguments);
	if (memo->key == key && memo->head.id == stack->head.id)
		memo->key = stack_memo__holds(memo, true) ? key : 0;
	else if (++memo->misses % MISSES_PER_SEARCH == 0)
		memo->key = stack_memo__learn(memo, stack) ? key : 0;
}
