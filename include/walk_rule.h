/*
 * A rule says how to leave the frame of one address. A frame's base is the stack pointer of its
 * caller. Besides that, only the two registers that other frames hang on are recovered: the frame
 * pointer, and rbx, which the dynamic loader's resolver uses.
 */
#pragma once

#include <linux/types.h>

#define WALK_INLINE static inline __attribute__((always_inline))

enum rule_kind {
	/* Nothing describes this code: try the frame pointer. */
	RULE_NO_TABLE,
	/* The base is register `base` plus `offset`; the return address is in slot `operand`. */
	RULE_PLAIN,
	/* The base is what is stored there, plus `operand`: the function has realigned its stack.
	 */
	RULE_INDIRECT,
	/* Likewise, but stored as many words further on as register `operand` says, and plus 8. */
	RULE_INDEXED,
	/* Like RULE_PLAIN, but the return address is in register `operand`, as in vfork. */
	RULE_RETURN_IN_REGISTER,
	/* Just after the clone system call: RULE_PLAIN in the parent, RULE_ENTRY in the child. */
	RULE_CLONE,
	/* A signal trampoline. The interrupted stack pointer is stored at `base` plus `offset`. */
	RULE_SIGNAL,
	/* The frame pointer is good, and leads to another stack, which may lie below. */
	RULE_SWITCHED_STACK,
	/* A thread starts here. */
	RULE_ENTRY,
	RULE_TOO_HARD,
	RULE_MALFORMED,
	/* These two are never in a table: they are what a lookup says when it finds none. */
	RULE_NOT_CODE,
	RULE_NOT_LOADED,
};

enum rule_flags {
	/* The slots of the two registers count from the frame pointer, not from the base. */
	RULE_SLOTS_FROM_FP = 1,
	/* The function has saved, and so may have changed, a register that is not recovered. */
	RULE_CLOBBERS = 2,
};

/* A slot is a place on the stack, in words from the base, or one of these. */
#define RULE_SLOT_SAME 127
#define RULE_SLOT_LOST 126
#define RULE_SLOT_MAX 125

struct walk_rule {
	union {
		struct {
			__s64 offset : 24;
			__u64 kind : 4;
			__u64 base : 4;
			__u64 flags : 8;
			__s64 operand : 8;
			__s64 fp_slot : 8;
			__s64 bx_slot : 8;
		};
		__u64 bits;
	};
};

#define RULE_MAX_OFFSET ((1 << 23) - 1)
#define RULE_OF_KIND(which) ((struct walk_rule){ .kind = (which) })

_Static_assert(sizeof(struct walk_rule) == sizeof(__u64), "a rule fits in a register");
