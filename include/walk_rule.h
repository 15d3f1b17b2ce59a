/*
 * A rule says how to leave the frame of one address. A frame's base is the stack pointer of its
 * caller. Besides that, only the two registers that other frames hang on are recovered: the frame
 * pointer, and one more: on x86 that is rbx, which the dynamic loader's resolver uses.
 *
 * Where a call leaves its return address in a link register, a function may save that anywhere in
 * its frame, or not at all. Else it is at the top.
 */
#pragma once

#include "arch.h"

#define WALK_INLINE static inline __attribute__((always_inline))

/* One loop that is left in a BPF program makes a recent verifier go over all of it twice. */
#ifdef __bpf__
#define WALK_UNROLLED _Pragma("unroll 32")
#else
#define WALK_UNROLLED
#endif

enum rule_kind {
	/* Nothing describes this code: try the frame pointer. */
	RULE_NO_TABLE,
	/* The base is register `base` plus `offset`; the return address is `operand` words from it.
	 */
	RULE_PLAIN,
	/* The base is what is stored there, plus `operand`: the function has realigned its stack.
	 */
	RULE_INDIRECT,
	/* Likewise, but stored as many words further on as register `operand` says, and plus 8. */
	RULE_INDEXED,
	/* Like RULE_PLAIN, but the return address is in register `operand`, as in vfork or a leaf.
	 */
	RULE_RETURN_IN_REGISTER,
	/* Just after the clone system call: a leaf in the parent, RULE_ENTRY in the child. */
	RULE_CLONE,
	/* A signal trampoline. The interrupted stack pointer is stored at `base` plus `offset`. */
	RULE_SIGNAL,
	/* The frame pointer is good, and leads to another stack, which may lie below. */
	RULE_SWITCHED_STACK,
	/* A thread starts here. */
	RULE_ENTRY,
	/* The byte before the function that a coroutine is made to return to. */
	RULE_COROUTINE,
	RULE_TOO_HARD,
	RULE_MALFORMED,
	/* These two are never in a table: they are what a lookup says when it finds none. */
	RULE_NOT_CODE,
	RULE_NOT_LOADED,
};

/* Sets of registers. Those that a call may change are in none. */
enum rule_registers {
	RULE_FP = 1,
	RULE_BX = 2,
	/* All the others that a function must preserve. These are never recovered. */
	RULE_OTHERS = 4,
	/* In no rule. It is lost to a guess, if a frame pointer may point anywhere in its frame. */
	RULE_SP = 8,
};

/* Registers are recovered from so many words, from the return address down. */
#define RULE_SLOTS 16

struct walk_rule {
	union {
		struct {
			__u64 kind : 4;
			__u64 base : ARCH_REGISTER_BITS;
			/* Which set `base` is in, which are in their slots, and which cannot be
			 * had. */
			__u64 needs : 3;
			__u64 saved : 2;
			__u64 lost : 3;
			/* Slot zero is that of the return address, or else the word at the frame
			 * pointer. */
			__u64 fp_slot : 4;
			__u64 bx_slot : 4;
			__u64 slots_from_fp : 11 - ARCH_REGISTER_BITS;
			/* The frame is large, and `operand` counts from register `base` itself. */
			__u64 near_register : 1;
			__s64 operand : 8;
			__s64 offset : 24;
		};
		__u64 bits;
	};
};

#define RULE_MAX_OFFSET ((1 << 23) - 1)
/* The frame of a function that has pushed so many bytes, and saved nothing. */
#define RULE_FROM_SP(which, bytes, word_size)                 \
	((struct walk_rule){ .kind = (which),                 \
			     .base = ARCH_SP,                 \
			     .offset = (bytes) + (word_size), \
			     .operand = -1 })
/* That of one that has pushed nothing, and has its return address in the link register. */
#define RULE_IN_LINK(which) \
	((struct walk_rule){ .kind = (which), .base = ARCH_SP, .operand = ARCH_LINK })
#define RULE_OF_KIND(which) ((struct walk_rule){ .kind = (which) })

_Static_assert(sizeof(struct walk_rule) == sizeof(__u64), "a rule fits in a register");
