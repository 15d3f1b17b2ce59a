/* Machine code as text, spelled as objdump spells it. One file for each CPU stands behind this. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"

#define INSTRUCTION_MAX_SIZE 16
/* A shorter one is padded, if operands follow. */
#define MNEMONIC_WIDTH 6

enum syntax {
	SYNTAX_ATT,
	SYNTAX_INTEL,
};

/* Where an instruction may lead, other than to the next one. */
enum flow {
	FLOW_NONE,
	FLOW_CALL,
	/* A jump that may not be taken. */
	FLOW_BRANCH,
	FLOW_JUMP,
	FLOW_RETURN,
};

enum reference {
	REFERS_TO_NOTHING,
	/* It jumps there or calls that, and its text ends where the address belongs. */
	REFERS_TO_CODE,
	/* An operand lies there, which its text gives only as a distance. */
	REFERS_TO_DATA,
};

struct decoded {
	u8 size;
	enum flow flow;
	enum reference reference;
	u64 target;
	char text[192];
};

/* The start of each CPU's own. */
struct disassembler {
	void (*step)(const struct disassembler *self, struct cursor *code, u64 address,
		     struct decoded *decoded);
	void (*destroy)(struct disassembler *self);
};

/* `machine` is that of an ELF header. */
__must_check struct error *disassembler__new(u16 machine, enum syntax syntax,
					     struct disassembler **result);

static inline void disassembler__free(struct disassembler *disassembler)
{
	if (disassembler)
		disassembler->destroy(disassembler);
}
DEFINE_OWNED(struct disassembler, disassembler__free)

/* Steps over the instruction at `address`, which starts `code`. What is none reads "(bad)". */
static inline void disassembler__step(const struct disassembler *disassembler, struct cursor *code,
				      u64 address, struct decoded *decoded)
{
	disassembler->step(disassembler, code, address, decoded);
}
