/*
 * Zydis decodes, and writes the operands. Its mnemonics are those of Intel's manual, even in AT&T
 * syntax, so they are respelled here: people search for what compilers and objdump print.
 */
#include <Zydis/Zydis.h>
#include <ctype.h>
#include <elf.h>

#include "elf/x86.h"

#define FWAIT 0x9b

struct x86_disassembler {
	struct disassembler base;
	ZydisDecoder decoder;
	ZydisFormatter formatter;
	bool att;
};

struct x86_instruction {
	ZydisDecodedInstruction is;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	/* It has an fwait before it, which assemblers count as part of it. */
	bool waits;
	/* Of a comparison of vectors: what its last operand says, which then is not shown. */
	const char *predicate;
};

struct spelling {
	const char *intel, *usual;
};

/* Text that is cut at the end of its buffer. */
struct writer {
	char *start, *at, *end;
};

static void put_prefix(struct writer *out, const char *text, size_t limit)
{
	for (; limit-- && *text && out->at < out->end; text++)
		*out->at++ = *text;
	*out->at = '\0';
}

static void put(struct writer *out, const char *text)
{
	put_prefix(out, text, SIZE_MAX);
}

static const char *respell(const char *text, const struct spelling *spellings)
{
	for (; spellings->intel; spellings++) {
		if (!strcmp(text, spellings->intel))
			return spellings->usual;
	}
	return text;
}

static const char *integer_suffix(u16 bits)
{
	return bits == 8 ? "b" : bits == 16 ? "w" : bits == 32 ? "l" : bits == 64 ? "q" : "";
}

static const char *x87_suffix(const char *name, u16 bits)
{
	if (name[1] == 'i')
		return bits == 16 ? "s" : bits == 32 ? "l" : "ll";
	return name[1] == 'b' ? "" : bits == 32 ? "s" : bits == 64 ? "l" : bits == 80 ? "t" : "";
}

/* AT&T syntax gives the size of an operand in memory where no register tells it. */
static const char *size_suffix(const struct x86_instruction *x86, const char *name)
{
	const ZydisDecodedOperand *first = &x86->operands[0], *second = &x86->operands[1];
	u8 count = x86->is.operand_count_visible;

	if (strstr(name, "cvtsi2") && x86->operands[count - 1].type == ZYDIS_OPERAND_TYPE_MEMORY)
		return integer_suffix(x86->operands[count - 1].size);
	if (!count || first->type != ZYDIS_OPERAND_TYPE_MEMORY)
		return "";
	switch (x86->is.meta.category) {
	case ZYDIS_CATEGORY_X87_ALU:
		return x87_suffix(name, first->size);
	case ZYDIS_CATEGORY_SHIFT:
	case ZYDIS_CATEGORY_ROTATE:
		return count == 2 ? integer_suffix(first->size) : "";
	case ZYDIS_CATEGORY_BINARY:
	case ZYDIS_CATEGORY_LOGICAL:
	case ZYDIS_CATEGORY_BITBYTE:
	case ZYDIS_CATEGORY_DATAXFER:
	case ZYDIS_CATEGORY_WIDENOP:
		return count == 1 || second->type == ZYDIS_OPERAND_TYPE_IMMEDIATE
			       ? integer_suffix(first->size)
			       : "";
	default:
		return "";
	}
}

/* The length of the part of a mnemonic that comes before its condition; zero if it has none. */
static size_t condition_start(const struct x86_instruction *x86)
{
	switch (x86->is.meta.category) {
	case ZYDIS_CATEGORY_COND_BR:
		return strlen("j");
	case ZYDIS_CATEGORY_SETCC:
		return strlen("set");
	case ZYDIS_CATEGORY_CMOV:
		return strlen("cmov");
	default:
		return 0;
	}
}

static void put_att_mnemonic(struct writer *out, const struct x86_instruction *x86,
			     const char *name)
{
	static const struct spelling names[] = {
		{ "cbw", "cbtw" },
		{ "cwde", "cwtl" },
		{ "cdqe", "cltq" },
		{ "cwd", "cwtd" },
		{ "cdq", "cltd" },
		{ "cqo", "cqto" },
		{ 0 },
	};
	/* Where the result goes to a register other than the top, AT&T has these crosswise. */
	static const struct spelling crossed[] = {
		{ "fsub", "fsubr" },   { "fsubr", "fsub" },   { "fsubp", "fsubrp" },
		{ "fsubrp", "fsubp" }, { "fdiv", "fdivr" },   { "fdivr", "fdiv" },
		{ "fdivp", "fdivrp" }, { "fdivrp", "fdivp" }, { 0 },
	};
	ZydisMnemonic mnemonic = x86->is.mnemonic;

	if (mnemonic == ZYDIS_MNEMONIC_MOVZX || mnemonic == ZYDIS_MNEMONIC_MOVSX ||
	    mnemonic == ZYDIS_MNEMONIC_MOVSXD) {
		put_prefix(out, name, strlen("movs"));
		put(out, integer_suffix(x86->operands[1].size));
		put(out, integer_suffix(x86->operands[0].size));
	} else if (x86->is.raw.modrm.mod == 3 && (x86->is.opcode | 2) == 0xde) {
		put(out, respell(name, crossed));
	} else {
		put(out, respell(name, names));
		put(out, size_suffix(x86, name));
	}
}

static void put_mnemonic(struct writer *out, const struct x86_instruction *x86, bool att)
{
	static const struct spelling conditions[] = {
		{ "z", "e" },	{ "nz", "ne" }, { "nb", "ae" }, { "nbe", "a" },
		{ "nl", "ge" }, { "nle", "g" }, { 0 },
	};
	const char *name = ZydisMnemonicGetString(x86->is.mnemonic);
	size_t stem = condition_start(x86);

	if (stem) {
		put_prefix(out, name, stem);
		put(out, respell(name + stem, conditions));
	} else if (x86->predicate) {
		stem = strstr(name, "cmp") + strlen("cmp") - name;
		put_prefix(out, name, stem);
		put(out, x86->predicate);
		put(out, name + stem);
	} else if (x86->is.mnemonic == ZYDIS_MNEMONIC_MOV && x86->is.raw.imm[0].size == 64) {
		put(out, "movabs");
	} else if (x86->waits && name[1] == 'n') {
		put(out, "f");
		put(out, name + strlen("fn"));
	} else if (att) {
		put_att_mnemonic(out, x86, name);
	} else {
		put(out, name);
	}
}

static enum flow flow_of(const ZydisDecodedInstruction *is)
{
	switch (is->meta.category) {
	case ZYDIS_CATEGORY_CALL:
		return FLOW_CALL;
	case ZYDIS_CATEGORY_COND_BR:
		return is->operand_count_visible ? FLOW_BRANCH : FLOW_NONE;
	case ZYDIS_CATEGORY_UNCOND_BR:
		return is->mnemonic == ZYDIS_MNEMONIC_JMP ? FLOW_JUMP : FLOW_NONE;
	case ZYDIS_CATEGORY_RET:
		return FLOW_RETURN;
	default:
		return FLOW_NONE;
	}
}

static void find_reference(const struct x86_instruction *x86, u64 address, struct decoded *decoded)
{
	for (u8 i = 0; i < x86->is.operand_count_visible; i++) {
		const ZydisDecodedOperand *operand = &x86->operands[i];
		bool code =
			operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand->imm.is_relative;
		bool data = operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
			    operand->mem.base == ZYDIS_REGISTER_RIP;

		if ((code || data) && ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(
					      &x86->is, operand, address, &decoded->target)))
			decoded->reference = code ? REFERS_TO_CODE : REFERS_TO_DATA;
	}
}

static void write_text(const struct x86_disassembler *disassembler,
		       const struct x86_instruction *x86, u64 address, struct decoded *decoded)
{
	struct writer out = { decoded->text, decoded->text,
			      decoded->text + sizeof(decoded->text) - 1 };
	ZydisTokenType type, previous = ZYDIS_TOKEN_INVALID;
	ZydisFormatterTokenConst *token;
	char tokens[512];
	const char *text;

	ZyanStatus status = ZydisFormatterTokenizeInstruction(
		&disassembler->formatter, &x86->is, x86->operands, x86->is.operand_count_visible,
		tokens, sizeof(tokens), address, &token, NULL);
	for (; ZYAN_SUCCESS(status); status = ZydisFormatterTokenNext(&token), previous = type) {
		ZydisFormatterTokenGetValue(token, &type, &text);
		if (type == ZYDIS_TOKEN_MNEMONIC) {
			put_mnemonic(&out, x86, disassembler->att);
		} else if (previous == ZYDIS_TOKEN_MNEMONIC) {
			do
				put(&out, " ");
			while (out.at - out.start <= MNEMONIC_WIDTH);
			if (decoded->reference == REFERS_TO_CODE)
				return;
			if (disassembler->att &&
			    (decoded->flow == FLOW_CALL || decoded->flow == FLOW_JUMP))
				put(&out, "*");
		} else if (type == ZYDIS_TOKEN_TYPECAST) {
			for (; *text; text++)
				put(&out, (char[]){ toupper(*text), '\0' });
		} else if (type != ZYDIS_TOKEN_WHITESPACE || previous == ZYDIS_TOKEN_PREFIX ||
			   previous == ZYDIS_TOKEN_TYPECAST) {
			put(&out, text);
		}
	}
}

static const char *predicate_of(const struct x86_instruction *x86)
{
	static const char *const of_integers[8] = { "eq", "lt", "le", NULL, "neq", "nlt", "nle" };
	static const char *const of_reals[8] = { "eq",	"lt",  "le",  "unord",
						 "neq", "nlt", "nle", "ord" };
	const char *name = ZydisMnemonicGetString(x86->is.mnemonic), *kind = strstr(name, "cmp");
	u64 number = x86->is.raw.imm[0].value.u;

	/* After "cmp" comes only the kind of the elements, such as "ub" or "ps". */
	if (!kind || strlen(kind) > strlen("cmpps") || x86->is.operand_count_visible < 3 ||
	    !x86->is.raw.imm[0].size || number >= ARRAY_SIZE(of_reals))
		return NULL;
	return name[1] == 'p' ? of_integers[number] : of_reals[number];
}

static bool decode(const struct x86_disassembler *disassembler, struct cursor code,
		   struct x86_instruction *x86)
{
	x86->waits = cursor__left(&code) > 2 && code.at[0] == FWAIT && (code.at[1] & 0xf8) == 0xd8;
	cursor__take(&code, x86->waits);
	if (ZYAN_FAILED(ZydisDecoderDecodeFull(&disassembler->decoder, code.at, cursor__left(&code),
					       &x86->is, x86->operands)))
		return false;
	/* The register of a long nop is only spare bits. */
	if (x86->is.meta.category == ZYDIS_CATEGORY_WIDENOP)
		x86->is.operand_count_visible = 1;
	x86->predicate = predicate_of(x86);
	if (x86->predicate)
		x86->is.operand_count_visible--;
	return true;
}

static void step(const struct disassembler *base, struct cursor *code, u64 address,
		 struct decoded *decoded)
{
	const struct x86_disassembler *disassembler = (const void *)base;
	struct x86_instruction x86;

	*decoded = (struct decoded){ .size = 1, .text = "(bad)" };
	if (decode(disassembler, *code, &x86)) {
		decoded->size = x86.waits + x86.is.length;
		decoded->flow = flow_of(&x86.is);
		find_reference(&x86, address + x86.waits, decoded);
		write_text(disassembler, &x86, address + x86.waits, decoded);
	}
	cursor__take(code, decoded->size);
}

static void destroy(struct disassembler *disassembler)
{
	free(disassembler);
}

struct error *x86__new_disassembler(u16 machine, enum syntax syntax, struct disassembler **result)
{
	static const struct {
		ZydisFormatterProperty name;
		ZyanUPointer value;
	} properties[] = {
		{ ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, false },
		{ ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, true },
		{ ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS, ZYDIS_SIGNEDNESS_UNSIGNED },
		{ ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_PADDING_DISABLED },
		{ ZYDIS_FORMATTER_PROP_ADDR_PADDING_RELATIVE, ZYDIS_PADDING_DISABLED },
		{ ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_PADDING_DISABLED },
		{ ZYDIS_FORMATTER_PROP_IMM_PADDING, ZYDIS_PADDING_DISABLED },
	};
	bool wide = machine == EM_X86_64, att = syntax == SYNTAX_ATT;
	struct x86_disassembler *disassembler =
		NEW(struct x86_disassembler, .base = { step, destroy }, .att = att);
	ZydisFormatter *formatter = &disassembler->formatter;
	ZydisDecoderInit(&disassembler->decoder,
			 wide ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32,
			 wide ? ZYDIS_STACK_WIDTH_64 : ZYDIS_STACK_WIDTH_32);
	ZydisFormatterInit(formatter,
			   att ? ZYDIS_FORMATTER_STYLE_ATT : ZYDIS_FORMATTER_STYLE_INTEL);
	ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, !att);

	array__for_each(property, properties)
		ZydisFormatterSetProperty(formatter, property->name, property->value);
	*result = &disassembler->base;
	return NULL;
}
