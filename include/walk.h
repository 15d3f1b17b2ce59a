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
#include "walk_rule.h"

#define WALK_MAX_FRAMES 1024
#define WALK_WINDOW 2048
/* A window runs from a multiple of this to the next multiple of WALK_WINDOW. */
#define WALK_WINDOW_ALIGNMENT 64
/* Marks a frame that no table led to. It stands only if a call is found there. */
#define WALK_GUESSED (1ULL << 63)

/* Why a walk stopped. Recordings hold these numbers: add at the end. */
enum walk_end {
	/* It has not. */
	WALK_GOES_ON,
	/* It reached the thread's entry. */
	WALK_COMPLETE,
	WALK_TOO_DEEP,
	WALK_UNREADABLE,
	/* There is no table, and the frame pointer does not point at a frame. */
	WALK_NO_FRAME_POINTER,
	WALK_KERNEL_CUT,
	WALK_MALFORMED_TABLE,
	/* The table says more than a rule can, or needs a register that is lost. */
	WALK_HARD_RULE,
	/* The address is in no mapping that is known. */
	WALK_NO_CODE,
	/* A rule is not loaded. Userspace goes on from here, if there is room to send it the stack.
	 */
	WALK_MISSED,
	WALK_ENDS,
};

/* How the walk came to its address. */
enum walk_arrival {
	/* The thread was stopped there, by the sample or by a signal. */
	WALK_INTERRUPTED,
	WALK_RETURNED,
	WALK_RETURNED_BY_GUESS,
};

/* All that it takes to go on with a walk. */
struct walk_state {
	__u64 pc;
	__u64 registers[ARCH_REGISTERS];
	/* The stack pointer that the process started with. */
	__u64 first_sp;
	/* The frames so far, with the sampled one. */
	__u32 frames;
	/* A bit for each register whose value in this frame is known. */
	__u16 known;
	/* Of the program, in bytes. */
	__u8 word_size;
	__u8 arrival;
};

struct walk {
	struct walk_state at;
	__u64 window_start, window_size;
	__u8 window[WALK_WINDOW + sizeof(__u64)];
};

/* Copies stack memory of the thread that is walked; false if it cannot. */
typedef bool walk_read_fn(void *source, void *to, __u32 size, __u64 address);

WALK_INLINE void walk__start(struct walk *walk, const struct arch_saved_registers *saved,
			     __u64 first_sp)
{
	arch__load_registers(walk->at.registers, saved);
	walk->at.pc = arch__place(saved);
	walk->at.first_sp = first_sp;
	walk->at.frames = 0;
	walk->at.known = ARCH_ALL_REGISTERS;
	walk->at.word_size = arch__word_size(saved);
	walk->at.arrival = WALK_INTERRUPTED;
	walk->window_size = 0;
}

/* The address whose rule applies. A return address may be past the end of its function. */
WALK_INLINE __u64 walk__address(const struct walk *walk)
{
	return walk->at.pc - (walk->at.arrival != WALK_INTERRUPTED);
}

WALK_INLINE bool walk__load(struct walk *walk, walk_read_fn *read, void *source, __u64 address,
			    __u64 *value)
{
	__u64 offset = address - walk->window_start;

	if (address & (walk->at.word_size - 1))
		return false;
	if (offset >= walk->window_size) {
		walk->window_start = address & -(__u64)WALK_WINDOW_ALIGNMENT;
		offset = address - walk->window_start;
		walk->window_size = 0;

		/* Spelled with a mask so that the verifier sees 1 to WALK_WINDOW. */
		__u32 size = (~walk->window_start & (WALK_WINDOW - 1)) + 1;
		if (!read(source, walk->window, size, walk->window_start))
			return false;
		walk->window_size = size;
	}

	const void *word = &walk->window[offset & (WALK_WINDOW - 1)];
	*value = walk->at.word_size == 4 ? *(const __u32 *)word : *(const __u64 *)word;
	return true;
}

WALK_INLINE bool walk__knows(const struct walk *walk, __u8 number)
{
	return walk->at.known >> number % ARCH_REGISTERS & 1;
}

WALK_INLINE void walk__restore(struct walk *walk, walk_read_fn *read, void *source, __u8 number,
			       __u64 origin, __s64 slot)
{
	struct walk_state *at = &walk->at;

	if (slot == RULE_SLOT_SAME)
		return;
	if (slot != RULE_SLOT_LOST && walk__load(walk, read, source, origin + slot * at->word_size,
						 &at->registers[number % ARCH_REGISTERS]))
		at->known |= 1 << number;
	else
		at->known &= ~(1 << number);
}

/* Where there is no table: the rule to try, if the registers allow of one. */
WALK_INLINE struct walk_rule walk__guess(const struct walk *walk, struct walk_rule rule)
{
	const struct walk_state *at = &walk->at;
	__u64 sp = at->registers[ARCH_SP],
	      to_entry = (at->first_sp & -(__u64)ARCH_STACK_ALIGNMENT) - sp;

	rule.bx_slot = RULE_SLOT_LOST;
	rule.flags = RULE_CLOBBERS;
	rule.operand = -1;
	/* Only the first function of a process, such as musl's, fits in so little room. */
	if (to_entry - 1 < ARCH_FIRST_FRAME_SIZE) {
		rule.base = ARCH_SP;
		rule.offset = to_entry;
		rule.fp_slot = RULE_SLOT_LOST;
		return rule;
	}
	rule.base = ARCH_FP;
	rule.offset = 2 * at->word_size;
	rule.fp_slot = -2;
	if (rule.kind == RULE_NO_TABLE && at->registers[ARCH_FP] < sp)
		rule.kind = RULE_TOO_HARD;
	return rule;
}

/* The kernel saved every register on the stack, around the stack pointer at `saved_sp`. */
WALK_INLINE enum walk_end walk__leave_signal(struct walk *walk, walk_read_fn *read, void *source,
					     __u64 saved_sp)
{
	struct walk_state *at = &walk->at;
	__u64 slots = arch__signal_slots(at->word_size);

	for (int number = 0; number < ARCH_REGISTERS; number++, slots >>= 4) {
		__u64 address = saved_sp + (arch__first_signal_slot(at->word_size) + (slots & 15)) *
						   at->word_size;

		if (!walk__load(walk, read, source, address, &at->registers[number]))
			return WALK_UNREADABLE;
	}
	at->known = ARCH_ALL_REGISTERS;
	at->arrival = WALK_INTERRUPTED;
	return walk__load(walk, read, source,
			  saved_sp + arch__signal_pc_slot(at->word_size) * at->word_size, &at->pc)
		       ? WALK_GOES_ON
		       : WALK_UNREADABLE;
}

WALK_INLINE enum walk_end walk__leave(struct walk *walk, walk_read_fn *read, void *source,
				      struct walk_rule rule)
{
	struct walk_state *at = &walk->at;
	__u64 base = at->registers[rule.base % ARCH_REGISTERS] + rule.offset;
	__u64 operand = at->registers[(__u8)rule.operand % ARCH_REGISTERS];
	__s64 return_slot = rule.operand;

	if (rule.kind == RULE_TOO_HARD || !walk__knows(walk, rule.base))
		return WALK_HARD_RULE;
	if (rule.kind == RULE_SIGNAL)
		return walk__leave_signal(walk, read, source, base);
	if (rule.kind == RULE_INDIRECT || rule.kind == RULE_INDEXED) {
		bool indexed = rule.kind == RULE_INDEXED;

		if (!walk__load(walk, read, source, base + (indexed ? operand * sizeof(__u64) : 0),
				&base))
			return WALK_UNREADABLE;
		base += indexed ? (__s64)sizeof(__u64) : rule.operand;
		return_slot = -1;
	}

	__u64 origin = rule.flags & RULE_SLOTS_FROM_FP ? at->registers[ARCH_FP] : base;
	walk__restore(walk, read, source, ARCH_BX, origin, rule.bx_slot);
	walk__restore(walk, read, source, ARCH_FP, origin, rule.fp_slot);
	if (rule.kind == RULE_RETURN_IN_REGISTER) {
		if (at->arrival != WALK_INTERRUPTED)
			return WALK_HARD_RULE;
		at->pc = operand;
	} else if (base == at->registers[ARCH_SP]) {
		return WALK_HARD_RULE;
	} else if (!walk__load(walk, read, source, base + return_slot * at->word_size, &at->pc)) {
		return WALK_UNREADABLE;
	}
	if (rule.flags & RULE_CLOBBERS)
		at->known &= ~arch__untracked_registers(at->word_size);
	at->registers[ARCH_SP] = base;
	at->arrival = WALK_RETURNED;
	return WALK_GOES_ON;
}

/*
 * Given the rule for walk__address, takes the current frame and moves to its caller. A frame other
 * than the first is written to `callers`, as an address inside its function. It is taken only once
 * its address is known to be code.
 */
WALK_INLINE enum walk_end walk__step(struct walk *walk, walk_read_fn *read, void *source,
				     struct walk_rule rule, __u64 *callers)
{
	struct walk_state *at = &walk->at;
	bool by_guess = at->arrival == WALK_RETURNED_BY_GUESS;
	__u64 frames = at->frames;

	if (rule.kind == RULE_NOT_LOADED)
		return WALK_MISSED;
	if (rule.kind == RULE_NOT_CODE)
		return by_guess ? WALK_NO_FRAME_POINTER : WALK_NO_CODE;
	if (frames >= WALK_MAX_FRAMES)
		return WALK_TOO_DEEP;
	/* Nothing called a signal trampoline: the handler returns to its first instruction. */
	if (frames)
		callers[(frames - 1) % WALK_MAX_FRAMES] =
			rule.kind == RULE_SIGNAL
				? at->pc
				: walk__address(walk) | (by_guess ? WALK_GUESSED : 0);
	at->frames = frames + 1;

	if (rule.kind == RULE_ENTRY || (rule.kind == RULE_CLONE && !at->registers[ARCH_RESULT]))
		return WALK_COMPLETE;
	if (rule.kind == RULE_MALFORMED)
		return WALK_MALFORMED_TABLE;

	by_guess = rule.kind == RULE_NO_TABLE || rule.kind == RULE_SWITCHED_STACK;
	enum walk_end end =
		walk__leave(walk, read, source, by_guess ? walk__guess(walk, rule) : rule);
	if (!by_guess)
		return end;
	at->arrival = WALK_RETURNED_BY_GUESS;
	return end == WALK_GOES_ON ? end : WALK_NO_FRAME_POINTER;
}
