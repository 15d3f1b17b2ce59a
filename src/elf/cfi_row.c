/* DWARF expressions can compute anything, but compilers and assembly use a handful of shapes. */
#include "elf/cfi_row.h"

#include <dwarf.h>

#define PLT_ENTRY_SIZE 16

static bool accept(struct cursor *in, u8 operation)
{
	return cursor__left(in) && *in->at == operation && cursor__take(in, 1);
}

/* DW_OP_bregN: a register plus an offset. */
static bool accept_register(struct cursor *in, u64 *column, s64 *offset)
{
	if (!cursor__left(in) || *in->at < DW_OP_breg0 || *in->at > DW_OP_breg31)
		return false;
	*column = cursor__u8(in) - DW_OP_breg0;
	*offset = cursor__sleb(in);
	return true;
}

static bool is_over(const struct cursor *in)
{
	return !cursor__left(in) && !in->overrun;
}

struct cfi_place cfi_place__from_expression(struct cursor in, u8 word_size)
{
	u64 column;
	s64 offset;

	if (accept_register(&in, &column, &offset) && is_over(&in) &&
	    arch__register(column, word_size) == ARCH_FP)
		return (struct cfi_place){ CFI_FROM_FP, offset };
	return (struct cfi_place){ CFI_ELSEWHERE };
}

/* Returns the register's slot, and notes in the rule whether it is there, or lost. */
static u8 slot_of(struct walk_rule *rule, enum rule_registers which, struct cfi_place place,
		  u64 top, u8 word_size)
{
	u64 slot = (rule->slots_from_fp ? 0 : top - 1) - place.value / word_size;

	if (place.how == (rule->slots_from_fp ? CFI_FROM_FP : CFI_FROM_BASE) &&
	    place.value % word_size == 0 && slot < RULE_SLOTS) {
		rule->saved |= which;
		return slot;
	}
	if (place.how != CFI_SAME)
		rule->lost |= which;
	return 0;
}

/* The slots end `top` words from the base. */
static void set_slots(struct walk_rule *rule, const struct cfi_row *row, u64 top, u8 word_size)
{
	struct cfi_place fp = row->places[arch__column(ARCH_FP, word_size)];
	struct cfi_place bx = row->places[arch__column(ARCH_BX, word_size)];

	rule->slots_from_fp = fp.how == CFI_FROM_FP;
	rule->fp_slot = slot_of(rule, RULE_FP, fp, top, word_size);
	rule->bx_slot = slot_of(rule, RULE_BX, bx, top, word_size);
	for (u32 others = arch__untracked_registers(word_size); others; others &= others - 1) {
		if (row->places[arch__column(__builtin_ctz(others), word_size)].how != CFI_SAME)
			rule->lost |= RULE_OTHERS;
	}
}

/*
 * A register that any call may change is taken to be good: code that hangs its frame on one, as
 * OpenSSL's does, knows what it calls.
 */
static enum rule_registers set_of(int number, u8 word_size)
{
	if (number == ARCH_FP || number == ARCH_BX)
		return number == ARCH_FP ? RULE_FP : RULE_BX;
	return arch__untracked_registers(word_size) >> number & 1 ? RULE_OTHERS : 0;
}

static bool set_base(struct walk_rule *rule, u64 column, s64 offset, u8 word_size)
{
	int number = arch__register(column, word_size);

	if (number < 0)
		return false;
	rule->base = number;
	rule->needs = set_of(number, word_size);
	rule->offset = offset;
	return rule->offset == offset;
}

/* What may follow the first register of a base's expression. Sets `*push` for a PLT. */
static bool read_base_tail(struct walk_rule *rule, struct cursor in, u8 word_size, u8 *push)
{
	u64 column;
	s64 zero;

	if (accept(&in, DW_OP_deref)) {
		u64 addend = accept(&in, DW_OP_plus_uconst) ? cursor__uleb(&in) : 0;

		rule->kind = RULE_INDIRECT;
		rule->operand = addend;
		return addend <= INT8_MAX && is_over(&in);
	}
	if (!accept_register(&in, &column, &zero) || zero)
		return false;

	/* OpenSSL keeps the old stack pointer above an array whose length is in a register. */
	if (accept(&in, DW_OP_lit8)) {
		rule->kind = RULE_INDEXED;
		rule->operand = arch__register(column, word_size);
		return rule->operand >= 0 && accept(&in, DW_OP_mul) && accept(&in, DW_OP_plus) &&
		       accept(&in, DW_OP_deref) && accept(&in, DW_OP_plus_uconst) &&
		       accept(&in, sizeof(u64)) && is_over(&in);
	}

	/* One more word from some way into each PLT entry: (pc & 15) >= N. */
	if (!accept(&in, DW_OP_lit15) || !accept(&in, DW_OP_and))
		return false;
	*push = cursor__u8(&in) - DW_OP_lit0;
	return *push < PLT_ENTRY_SIZE && accept(&in, DW_OP_ge) &&
	       accept(&in, DW_OP_lit0 + __builtin_ctz(word_size)) && accept(&in, DW_OP_shl) &&
	       accept(&in, DW_OP_plus) && is_over(&in);
}

static bool read_base(struct walk_rule *rule, const struct cfi_row *row, u8 word_size, u8 *push)
{
	struct cursor in = row->base_expression;
	u64 column;
	s64 offset;

	if (!in.at)
		return set_base(rule, row->base_column, row->base_offset, word_size);
	return accept_register(&in, &column, &offset) &&
	       set_base(rule, column, offset, word_size) &&
	       (is_over(&in) || read_base_tail(rule, in, word_size, push));
}

static struct walk_rule rule_of(const struct cfi_row *row, const struct cfi_entry *entry, u8 *push)
{
	const struct walk_rule too_hard = RULE_OF_KIND(RULE_TOO_HARD);
	struct walk_rule rule = RULE_OF_KIND(RULE_PLAIN);
	u8 word_size = entry->word_size;

	if (entry->return_column >= CFI_COLUMNS)
		return RULE_OF_KIND(RULE_MALFORMED);

	struct cfi_place home = row->places[entry->return_column];
	if (home.how == CFI_UNDEFINED)
		return RULE_OF_KIND(RULE_ENTRY);
	if (home.how == CFI_SAME)
		home = (struct cfi_place){ CFI_IN_REGISTER, entry->return_column };
	if (!read_base(&rule, row, word_size, push))
		return too_hard;
	if (entry->signal_frame && rule.kind == RULE_INDIRECT && !rule.operand)
		return (struct walk_rule){ .kind = RULE_SIGNAL,
					   .base = rule.base,
					   .offset = rule.offset };

	struct cfi_place sp = row->places[arch__column(ARCH_SP, word_size)];
	if (entry->signal_frame && rule.kind == RULE_PLAIN && sp.how == CFI_FROM_BASE)
		return (struct walk_rule){ .kind = RULE_SIGNAL,
					   .base = rule.base,
					   .offset = rule.offset + (u64)sp.value };
	/* As in longjmp. */
	if (sp.how == CFI_IN_REGISTER || sp.how == CFI_FROM_BASE)
		return too_hard;
	set_slots(&rule, row,
		  ARCH_HAS_LINK && home.how == CFI_FROM_BASE ? home.value / word_size + 1 : 0,
		  word_size);

	if (home.how == CFI_IN_REGISTER && rule.kind == RULE_PLAIN) {
		rule.kind = RULE_RETURN_IN_REGISTER;
		rule.operand = arch__register(home.value, word_size);
		return rule.operand >= 0 ? rule : too_hard;
	}
	if (home.how != CFI_FROM_BASE)
		return too_hard;
	if (ARCH_HAS_LINK && rule.kind == RULE_PLAIN && home.value / word_size < INT8_MIN) {
		rule.near_register = true;
		home.value += (u64)rule.offset;
	}
	if (rule.kind == RULE_PLAIN)
		rule.operand = home.value / word_size;
	return (rule.kind == RULE_PLAIN ? rule.operand : -1) * word_size == home.value ? rule
										       : too_hard;
}

void cfi_row__paint(const struct cfi_row *row, const struct cfi_entry *entry,
		    struct rule_painter *painter, u64 start, u64 end)
{
	u8 push = 0;
	struct walk_rule rule = rule_of(row, entry, &push);

	rule_painter__paint(painter, start, end, rule);
	if (!push || rule.kind != RULE_PLAIN)
		return;

	rule.offset += entry->word_size;
	start = MAX(start, painter->start);
	end = MIN(end, painter->end);
	for (u64 at = start - start % PLT_ENTRY_SIZE; at < end; at += PLT_ENTRY_SIZE)
		rule_painter__paint(painter, MAX(at + push, start), MIN(at + PLT_ENTRY_SIZE, end),
				    rule);
}
