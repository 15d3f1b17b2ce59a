/* An entry's program describes the frame row by row. Each row is boiled down to a rule. */
#include "elf/cfi_rules.h"

#include <dwarf.h>

#include "elf/cfi_row.h"

#define MAX_REMEMBERED 16
#define PRIMARY_MASK 0xc0

struct machine {
	const struct cfi_entry *entry;
	struct rule_painter *painter;
	struct cursor in;
	u64 location;
	/* Bytes before the entry that its first row also holds for. */
	u64 lead;
	struct cfi_row row, initial;
	struct cfi_row remembered[MAX_REMEMBERED];
	size_t depth;
};

static void machine__advance(struct machine *machine, u64 delta)
{
	const struct cfi_entry *entry = machine->entry;
	u64 left = entry->start + entry->size - machine->location;
	u64 next = machine->location + MIN(delta, left);

	if (next == machine->location)
		return;
	if (next > machine->painter->start)
		cfi_row__paint(&machine->row, entry, machine->painter,
			       machine->location - machine->lead, next);
	machine->lead = 0;
	machine->location = next;
}

static void machine__set(struct machine *machine, u64 column, struct cfi_place place)
{
	if (column < CFI_COLUMNS)
		machine->row.places[column] = place;
}

static void machine__restore(struct machine *machine, u64 column)
{
	if (column < CFI_COLUMNS)
		machine->row.places[column] = machine->initial.places[column];
}

static s64 machine__factored(struct machine *machine, bool is_signed)
{
	return cursor__leb128(&machine->in, is_signed) * machine->entry->data_factor;
}

static struct cursor machine__block(struct machine *machine)
{
	return cursor__split(&machine->in, cursor__uleb(&machine->in));
}

/* The instructions whose first operand is a register's column. False for any other. */
static bool machine__place(struct machine *machine, u8 operation)
{
	u64 column = cursor__uleb(&machine->in);
	struct cfi_place place = { CFI_ELSEWHERE };

	switch (operation) {
	case DW_CFA_offset_extended:
	case DW_CFA_offset_extended_sf:
		place = (struct cfi_place){
			CFI_FROM_BASE,
			machine__factored(machine, operation == DW_CFA_offset_extended_sf)
		};
		break;
	case DW_CFA_GNU_negative_offset_extended:
		place = (struct cfi_place){ CFI_FROM_BASE,
					    -(u64)machine__factored(machine, false) };
		break;
	case DW_CFA_restore_extended:
		machine__restore(machine, column);
		return true;
	case DW_CFA_undefined:
		place.how = CFI_UNDEFINED;
		break;
	case DW_CFA_same_value:
		place.how = CFI_SAME;
		break;
	case DW_CFA_register:
		place = (struct cfi_place){ CFI_IN_REGISTER, cursor__uleb(&machine->in) };
		break;
	case DW_CFA_expression:
		place = cfi_place__from_expression(machine__block(machine),
						   machine->entry->word_size);
		break;
	case DW_CFA_val_expression:
		machine__block(machine);
		break;
	case DW_CFA_val_offset:
	case DW_CFA_val_offset_sf:
		machine__factored(machine, operation == DW_CFA_val_offset_sf);
		break;
	default:
		return false;
	}
	machine__set(machine, column, place);
	return true;
}

static bool machine__extended(struct machine *machine, u8 operation)
{
	struct cursor *in = &machine->in;
	struct cfi_row *row = &machine->row;

	switch (operation) {
	case DW_CFA_nop:
	/* The walker strips every return address, whether it is signed or not. */
	case DW_CFA_AARCH64_negate_ra_state:
		return true;
	case DW_CFA_advance_loc1:
	case DW_CFA_advance_loc2:
	case DW_CFA_advance_loc4:
		machine__advance(machine, cursor__uint(in, 1 << (operation - DW_CFA_advance_loc1)) *
						  machine->entry->code_factor);
		return true;
	case DW_CFA_remember_state:
		if (machine->depth == MAX_REMEMBERED)
			return false;
		machine->remembered[machine->depth++] = *row;
		return true;
	case DW_CFA_restore_state:
		if (!machine->depth)
			return false;
		*row = machine->remembered[--machine->depth];
		return true;
	case DW_CFA_def_cfa:
	case DW_CFA_def_cfa_sf:
	case DW_CFA_def_cfa_register:
		row->base_column = cursor__uleb(in);
		row->base_expression = (struct cursor){ 0 };
		if (operation != DW_CFA_def_cfa_register)
			row->base_offset = operation == DW_CFA_def_cfa
						   ? (s64)cursor__uleb(in)
						   : machine__factored(machine, true);
		return true;
	case DW_CFA_def_cfa_offset:
		row->base_offset = cursor__uleb(in);
		return true;
	case DW_CFA_def_cfa_offset_sf:
		row->base_offset = machine__factored(machine, true);
		return true;
	case DW_CFA_def_cfa_expression:
		row->base_expression = machine__block(machine);
		return true;
	case DW_CFA_GNU_args_size:
		cursor__leb128(in, false);
		return true;
	default:
		return machine__place(machine, operation);
	}
}

static bool machine__run(struct machine *machine, struct cursor program)
{
	machine->in = program;
	while (cursor__left(&machine->in) &&
	       machine->location - machine->lead < machine->painter->end) {
		u8 operation = cursor__u8(&machine->in), operand = operation & ~PRIMARY_MASK;

		if ((operation & PRIMARY_MASK) == DW_CFA_advance_loc)
			machine__advance(machine, operand * machine->entry->code_factor);
		else if ((operation & PRIMARY_MASK) == DW_CFA_offset)
			machine__set(machine, operand,
				     (struct cfi_place){ CFI_FROM_BASE,
							 machine__factored(machine, false) });
		else if ((operation & PRIMARY_MASK) == DW_CFA_restore)
			machine__restore(machine, operand);
		else if (!machine__extended(machine, operation))
			return false;
	}
	return !machine->in.overrun;
}

static bool paint_entry(const struct cfi_entry *entry, bool after_gap, struct rule_painter *painter)
{
	/* Not all of it is cleared: this runs for every function. */
	struct machine machine;

	machine.entry = entry;
	machine.painter = painter;
	machine.location = entry->start;
	/* A handler returns to a trampoline's first byte, and is looked up one byte early. */
	machine.lead = entry->signal_frame && after_gap;
	machine.depth = 0;
	machine.initial = machine.row = (struct cfi_row){ .base_column = UINT64_MAX };
	if (!machine__run(&machine, entry->initial_program))
		return false;
	machine.initial = machine.row;
	if (!machine__run(&machine, entry->program))
		return false;
	machine__advance(&machine, UINT64_MAX);
	return true;
}

void cfi__paint(const struct cfi *cfi, struct rule_painter *painter)
{
	size_t at = cfi__first_ending_after(cfi, painter->start);
	struct cfi_entry entry;

	for (; at < cfi->ranges.len && cfi->ranges.at[at].start <= painter->end; at++) {
		const struct cfi_range *range = &cfi->ranges.at[at];
		bool after_gap = !at || range[-1].start + range[-1].size < range->start;

		if (!cfi__read_entry(cfi, range, &entry) ||
		    !paint_entry(&entry, after_gap, painter))
			rule_painter__paint(painter, range->start, range->start + range->size,
					    RULE_OF_KIND(RULE_MALFORMED));
	}
}
