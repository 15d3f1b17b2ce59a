/* One row of call frame information, and the rule that it comes to. */
#pragma once

#include "elf/cfi.h"
#include "elf/rule_painter.h"

#define CFI_COLUMNS ARCH_COLUMNS

/* Where the caller's value of a register is. */
struct cfi_place {
	enum {
		CFI_SAME,
		CFI_UNDEFINED,
		/* On the stack, `value` bytes from there. */
		CFI_FROM_BASE,
		CFI_FROM_FP,
		/* `value` is a column. */
		CFI_IN_REGISTER,
		CFI_ELSEWHERE,
	} how;
	s64 value;
};

struct cfi_row {
	/* The base is the expression's value if there is one, else a register plus an offset. */
	struct cursor base_expression;
	u64 base_column;
	s64 base_offset;
	struct cfi_place places[CFI_COLUMNS];
};

struct cfi_place cfi_place__from_expression(struct cursor in, u8 word_size);
void cfi_row__paint(const struct cfi_row *row, const struct cfi_entry *entry,
		    struct rule_painter *painter, u64 start, u64 end);
