/*
 * The frame walker, compiled both for BPF and for the host.
 *
 * A step takes the rule for the current address and recovers the caller's registers. It runs with
 * cold branch predictors, so the usual frame takes no branch that depends on its shape.
 *
 * All state is in struct walk, which BPF keeps in a map: the verifier does not track values there,
 * so it checks one step and not a thousand.
 */
#pragma once

#include "walk_window.h"

#define WALK_MAX_FRAMES 1024
/* Marks a frame that a frame pointer led to. Userspace checks the code on both sides of it. */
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
	WALK_INTERRUPTED = 0,
	WALK_RETURNED = 1,
	WALK_RETURNED_BY_GUESS = WALK_RETURNED | 2,
};

/* All that it takes to go on with a walk. */
struct walk_state {
	__u64 pc;
	__u64 registers[ARCH_REGISTERS];
	/* The stack pointer that the process started with. */
	__u64 first_sp;
	/* The frames so far, with the sampled one. */
	__u32 frames;
	/* The enum rule_registers whose values in this frame are not known. */
	__u8 lost;
	/* Of the program, in bytes; and a mask for that. */
	__u8 word_size;
	__u8 arrival;
	__u64 word_mask;
	/* The rest of a return address is a signature. */
	__u64 address_mask;
};

struct walk {
	struct walk_state at;
	struct walk_window window;
};

/* A walk, and how it gets at the stack. */
struct walker {
	struct walk *walk;
	walk_fill_fn *fill;
	void *source;
};

#define walk__seldom(condition) __builtin_expect(!!(condition), 0)

/* Where the task is. A system call that never returns may be the last instruction of a function. */
WALK_INLINE __u64 arch__place(const struct arch_saved_registers *saved)
{
	return saved->ip - arch__is_after_syscall(saved);
}

WALK_INLINE void walk__start(struct walk *walk, const struct arch_saved_registers *saved,
			     __u64 first_sp)
{
	struct walk_state *at = &walk->at;

	arch__load_registers(at->registers, saved);
	at->pc = arch__place(saved);
	at->first_sp = first_sp;
	at->frames = 0;
	at->lost = 0;
	at->word_size = arch__word_size(saved);
	at->word_mask = ~0ULL >> (64 - 8 * at->word_size);
	at->address_mask = arch__address_mask(first_sp ?: ~0ULL);
	at->arrival = WALK_INTERRUPTED;
	walk->window.start = walk->window.end = 0;
}

/* The address whose rule applies. A return address may be past the end of its function. */
WALK_INLINE __u64 walk__address(const struct walk *walk)
{
	return walk->at.pc - (walk->at.arrival & WALK_RETURNED);
}

WALK_INLINE bool walker__cover(struct walker walker, __u64 start, __u64 end)
{
	return walk_window__cover(&walker.walk->window, walker.fill, walker.source, start, end);
}

/* The word so many after `origin`, which must be covered. */
WALK_INLINE __u64 walk__word(const struct walk *walk, __u64 origin, __s64 words)
{
	return walk_window__word(&walk->window, origin + words * walk->at.word_size) &
	       walk->at.word_mask;
}

WALK_INLINE bool walker__load(struct walker walker, __u64 address, __u64 *value)
{
	if (walk__seldom(!walker__cover(walker, address, address + walker.walk->at.word_size)))
		return false;
	*value = walk__word(walker.walk, address, 0);
	return true;
}

/* Sets `*value` to `saved` if the low bit of `is_saved` is set. */
WALK_INLINE void walk__restore(__u64 *value, __u64 is_saved, __u64 saved)
{
	__u64 mask = -(is_saved & 1);

	__asm__("" : "+r"(mask));
	*value ^= (*value ^ saved) & mask;
}

/* Of the return address, which the rule says is so many words away. */
WALK_INLINE __u64 walk__return_slot(const struct walk_state *at, struct walk_rule rule, __u64 base,
				    __s64 words)
{
	return base - (ARCH_HAS_LINK && rule.near_register ? rule.offset : 0) +
	       words * at->word_size;
}

/* Where the rule's slots end. */
WALK_INLINE __u64 walk__top(const struct walk_state *at, struct walk_rule rule, __u64 base,
			    __s64 words)
{
	if (walk__seldom(rule.slots_from_fp))
		return at->registers[ARCH_FP] + at->word_size;
	return ARCH_HAS_LINK ? walk__return_slot(at, rule, base, words + 1) : base;
}

/* Moves to the caller, whose address is known. */
WALK_INLINE void walk__arrive(struct walk_state *at, struct walk_rule rule, __u64 base)
{
	at->lost = (at->lost & ~(rule.saved | (ARCH_HAS_LINK ? RULE_SP : 0))) | rule.lost;
	at->registers[ARCH_SP] = base;
	at->arrival = WALK_RETURNED;
	if (ARCH_HAS_LINK)
		at->pc &= at->address_mask;
}

WALK_INLINE bool walker__recover(struct walker walker, struct walk_rule rule, __u64 top)
{
	struct walk *walk = walker.walk;
	struct walk_state *at = &walk->at;

	if (walk__seldom(!walker__cover(walker, top - RULE_SLOTS * sizeof(__u64), top)))
		return false;
	walk__restore(&at->registers[ARCH_FP], rule.saved / RULE_FP,
		      walk__word(walk, top, ~(__s64)rule.fp_slot));
	walk__restore(&at->registers[ARCH_BX], rule.saved / RULE_BX,
		      walk__word(walk, top, ~(__s64)rule.bx_slot));
	return true;
}

/* The kernel saved every register on the stack, around the stack pointer at `saved_sp`. */
WALK_INLINE enum walk_end walker__leave_signal(struct walker walker, __u64 saved_sp)
{
	struct walk_state *at = &walker.walk->at;
	__u64 first = saved_sp + arch__first_signal_slot(at->word_size) * at->word_size;

	if (!walker__cover(walker, first, first + (ARCH_REGISTERS + 1) * at->word_size))
		return WALK_UNREADABLE;
	WALK_UNROLLED
	for (int number = 0; number < ARCH_REGISTERS; number++)
		at->registers[number] =
			walk__word(walker.walk, first, arch__signal_slot(number, at->word_size));
	at->pc = walk__word(walker.walk, saved_sp, arch__signal_pc_slot(at->word_size));
	at->lost = 0;
	at->arrival = WALK_INTERRUPTED;
	return WALK_GOES_ON;
}

WALK_INLINE __u64 walk__base(const struct walk_state *at, struct walk_rule rule)
{
	return at->registers[rule.base] + rule.offset;
}

/* Leaves a frame whose return address is `words` from its base. */
WALK_INLINE enum walk_end walker__return(struct walker walker, struct walk_rule rule, __u64 base,
					 __s64 words)
{
	struct walk_state *at = &walker.walk->at;

	if (walk__seldom(at->lost & rule.needs || base == at->registers[ARCH_SP]))
		return WALK_HARD_RULE;
	if (!walker__recover(walker, rule, walk__top(at, rule, base, words)) ||
	    !walker__load(walker, walk__return_slot(at, rule, base, words), &at->pc))
		return WALK_UNREADABLE;
	walk__arrive(at, rule, base);
	return WALK_GOES_ON;
}

/* Leaves a frame whose return address is in a register. It may have touched no stack at all. */
WALK_INLINE enum walk_end walker__return_by_register(struct walker walker, struct walk_rule rule)
{
	struct walk_state *at = &walker.walk->at;
	__u64 base = walk__base(at, rule);
	__u8 number = (__u8)rule.operand % ARCH_REGISTERS;

	if (at->arrival != WALK_INTERRUPTED && !arch__may_keep_return(number))
		return WALK_HARD_RULE;
	at->pc = at->registers[number];
	if (rule.saved && !walker__recover(walker, rule, walk__top(at, rule, base, -1)))
		return WALK_UNREADABLE;
	walk__arrive(at, rule, base);
	return WALK_GOES_ON;
}

WALK_INLINE bool walk__has_lost_sp(const struct walk_state *at)
{
	return ARCH_HAS_LINK && at->lost & RULE_SP;
}

/* If the rule has a frame record, guesses that the frame pointer points at it. */
WALK_INLINE bool walk__find_sp(struct walk_state *at, struct walk_rule rule)
{
	__u64 fp = at->registers[ARCH_FP];

	if (rule.kind != RULE_PLAIN || !(rule.saved & RULE_FP) || rule.fp_slot != 1 ||
	    fp < at->registers[ARCH_SP] || fp & (at->word_size - 1))
		return false;
	at->registers[ARCH_SP] +=
		fp - walk__return_slot(at, rule, walk__base(at, rule), rule.operand - 1);
	return true;
}

/* Where there is no table: the rule to try, if the registers allow of one. */
WALK_INLINE struct walk_rule walk__guess(const struct walk_state *at, bool may_descend)
{
	__u64 sp = at->registers[ARCH_SP], fp = at->registers[ARCH_FP];
	__u64 to_entry = (at->first_sp & -(__u64)ARCH_STACK_ALIGNMENT) - sp;

	/* Only the first function of a process, such as musl's, fits in so little room. */
	if (to_entry && to_entry <= ARCH_FIRST_FRAME_SIZE)
		return (struct walk_rule){ .kind = RULE_PLAIN,
					   .base = ARCH_SP,
					   .offset = to_entry,
					   .operand = -1,
					   .lost = RULE_FP | RULE_BX | RULE_OTHERS };
	if ((fp < sp && !may_descend) || fp & (at->word_size - 1))
		return RULE_OF_KIND(RULE_TOO_HARD);
	return (struct walk_rule){ .kind = RULE_PLAIN,
				   .base = ARCH_FP,
				   .needs = RULE_FP,
				   .offset = 2 * at->word_size,
				   .operand = -1,
				   .saved = RULE_FP,
				   .fp_slot = 1,
				   .lost = RULE_BX | RULE_OTHERS };
}

/* Leaves a frame of any kind. Callers keep this out of line: see walker__step. */
WALK_INLINE enum walk_end walker__leave(struct walker walker, struct walk_rule rule)
{
	struct walk_state *at = &walker.walk->at;
	bool by_guess = rule.kind == RULE_NO_TABLE || rule.kind == RULE_SWITCHED_STACK;

	if (by_guess)
		rule = walk__guess(at, rule.kind == RULE_SWITCHED_STACK);

	bool finds_sp = walk__has_lost_sp(at) && rule.base == ARCH_SP;
	if (finds_sp && !walk__find_sp(at, rule))
		return WALK_NO_FRAME_POINTER;

	__u64 base = walk__base(at, rule),
	      operand = at->registers[(__u8)rule.operand % ARCH_REGISTERS];
	__s64 words = rule.operand;
	switch (rule.kind) {
	case RULE_ENTRY:
	case RULE_COROUTINE:
		return WALK_COMPLETE;
	case RULE_MALFORMED:
		return WALK_MALFORMED_TABLE;
	case RULE_TOO_HARD:
		return by_guess ? WALK_NO_FRAME_POINTER : WALK_HARD_RULE;
	case RULE_SIGNAL:
		return walker__leave_signal(walker, base);
	case RULE_RETURN_IN_REGISTER:
		return walker__return_by_register(walker, rule);
	case RULE_CLONE:
		if (!at->registers[ARCH_RESULT])
			return WALK_COMPLETE;
		if (ARCH_HAS_LINK)
			return walker__return_by_register(walker, rule);
		break;
	case RULE_INDIRECT:
	case RULE_INDEXED:
		if (!walker__load(walker,
				  base + (rule.kind == RULE_INDEXED ? operand * sizeof(__u64) : 0),
				  &base))
			return WALK_UNREADABLE;
		base += rule.kind == RULE_INDEXED ? (__s64)sizeof(__u64) : rule.operand;
		words = -1;
		break;
	default:
		break;
	}

	enum walk_end end = walker__return(walker, rule, base, words);
	if (!by_guess && !finds_sp)
		return end;
	if (rule.base == ARCH_FP || finds_sp)
		at->arrival = WALK_RETURNED_BY_GUESS;
	if (ARCH_HAS_LINK && by_guess)
		at->lost |= RULE_SP;
	return end == WALK_GOES_ON ? end : WALK_NO_FRAME_POINTER;
}

/* Why a walk stops at an address for which there is no rule. */
WALK_INLINE enum walk_end walk__dead_end(const struct walk_state *at, struct walk_rule rule)
{
	if (rule.kind == RULE_NOT_LOADED)
		return WALK_MISSED;
	if (at->arrival == WALK_RETURNED_BY_GUESS)
		return WALK_NO_FRAME_POINTER;
	/* musl's entry point clears the link register, and jumps to the first function. */
	return ARCH_HAS_LINK && !at->pc && at->registers[ARCH_SP] == at->first_sp ? WALK_COMPLETE
										  : WALK_NO_CODE;
}

/* Calls walker__leave, out of line. */
typedef enum walk_end walk_leave_fn(void *source, struct walk_rule rule);

/*
 * Given the rule for walk__address, takes the current frame and moves to its caller.  The frame
 * goes to `addresses`, as an address inside its function, and only once that is known to be code.
 */
WALK_INLINE enum walk_end walker__step(struct walker walker, walk_leave_fn *leave,
				       struct walk_rule rule, __u64 *addresses)
{
	struct walk_state *at = &walker.walk->at;
	__u64 frames = at->frames, guessed = (__u64)(at->arrival >> 1) * WALK_GUESSED;
	__u64 *frame = &addresses[frames % WALK_MAX_FRAMES];

	if (walk__seldom(rule.kind >= RULE_NOT_CODE))
		return walk__dead_end(at, rule);
	if (walk__seldom(frames >= WALK_MAX_FRAMES))
		return WALK_TOO_DEEP;
	*frame = walk__address(walker.walk) | guessed;
	at->frames = frames + 1;
	if (!walk__seldom(rule.kind != RULE_PLAIN || walk__has_lost_sp(at)))
		return walker__return(walker, rule, walk__base(at, rule), rule.operand);

	/* These made no call: the return is to their first instruction. */
	if (rule.kind == RULE_SIGNAL || rule.kind == RULE_COROUTINE)
		*frame = at->pc;
	return leave(walker.source, rule);
}
