/*
 * The frame walker, compiled both for BPF and for the host.
 *
 * A step takes the rule for the current address and recovers the caller's registers. Reading user
 * memory from BPF costs far more per call than per byte, so the stack is copied a window at a time
 * and steps read the copy. A copy that touches an absent page fails whole, so a window never
 * crosses a page boundary.
 *
 * All state is in struct walk, which BPF keeps in a map: the verifier does not track values there,
 * so it checks one step and not a thousand.
 */
#pragma once

#include "arch/x86_64.h"

#define WALK_INLINE static inline __attribute__((always_inline))
#define WALK_WINDOW 2048
/* A frame's saved registers are read in any order, so a window starts a little early. */
#define WALK_WINDOW_LEAD 64

/* Why a walk stopped. Recordings hold these numbers: add at the end. */
enum walk_end {
	/* It has not. */
	WALK_GOES_ON,
	/* It reached the thread's entry. */
	WALK_COMPLETE,
	WALK_TOO_DEEP,
	WALK_UNREADABLE,
	/* The frame pointer does not point at a frame. */
	WALK_NO_FRAME_POINTER,
	WALK_KERNEL_CUT,
	WALK_ENDS,
};

/* How to leave a frame. Its base is the caller's stack pointer, just above the return address. */
struct walk_rule {
	/* The base is this register plus `offset`. */
	__u8 base;
	/* Where the caller's frame pointer is, in words from the base; zero if it is unchanged. */
	__s8 fp_slot;
	__s32 offset;
};

struct walk {
	__u64 pc;
	__u64 registers[ARCH_REGISTERS];
	__u64 window_start;
	__u32 window_size;
	/* Of the program, in bytes. */
	__u8 word_size;
	/* An enum walk_end. */
	__u8 end;
	/* For the walker's caller: the frames so far, and their hash. */
	__u32 depth;
	__u64 hash;
	__u8 window[WALK_WINDOW + sizeof(__u64)] __attribute__((aligned(8)));
};

/* Copies stack memory of the thread that is walked; false if it cannot. */
typedef bool walk_read_fn(void *source, void *to, __u32 size, __u64 address);

WALK_INLINE void walk__start(struct walk *walk, const struct arch_saved_registers *saved)
{
	arch__load_registers(walk->registers, saved);
	walk->pc = saved->ip;
	walk->word_size = arch__word_size(saved);
	walk->window_size = 0;
	walk->end = WALK_GOES_ON;
	walk->depth = 0;
}

WALK_INLINE bool walk__load(struct walk *walk, walk_read_fn *read, void *source, __u64 address,
			    __u64 *value)
{
	__u64 offset = address - walk->window_start;

	if (address & (walk->word_size - 1))
		return false;
	if (offset >= walk->window_size) {
		__u64 in_page = address % ARCH_PAGE_SIZE;

		offset = in_page < WALK_WINDOW_LEAD ? in_page : WALK_WINDOW_LEAD;
		walk->window_start = address - offset;
		walk->window_size = 0;

		/* Spelled with a mask so that the verifier sees 1 to WALK_WINDOW. */
		__u32 size = ((ARCH_PAGE_SIZE - 1 - (in_page - offset)) & (WALK_WINDOW - 1)) + 1;
		if (!read(source, walk->window, size, walk->window_start))
			return false;
		walk->window_size = size;
	}

	const void *word = &walk->window[offset & (WALK_WINDOW - 1)];
	*value = walk->word_size == 4 ? *(const __u32 *)word : *(const __u64 *)word;
	return true;
}

WALK_INLINE struct walk_rule walk__frame_pointer_rule(const struct walk *walk)
{
	return (struct walk_rule){ .base = ARCH_FP, .offset = 2 * walk->word_size, .fp_slot = -2 };
}

/* Moves to the caller, whose address is then in `pc`, or says why there is none. */
WALK_INLINE enum walk_end walk__step(struct walk *walk, walk_read_fn *read, void *source)
{
	struct walk_rule rule = walk__frame_pointer_rule(walk);
	__u64 *registers = walk->registers, word = walk->word_size, pc;

	if (registers[ARCH_FP] < registers[ARCH_SP])
		return WALK_NO_FRAME_POINTER;

	__u64 base = registers[rule.base % ARCH_REGISTERS] + rule.offset;
	if (!walk__load(walk, read, source, base + rule.fp_slot * word, &registers[ARCH_FP]) ||
	    !walk__load(walk, read, source, base - word, &pc) || !pc)
		return WALK_NO_FRAME_POINTER;
	registers[ARCH_SP] = base;
	walk->pc = pc;
	return WALK_GOES_ON;
}
