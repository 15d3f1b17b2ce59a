/*
 * Capstone decodes, and its text is respelled as objdump's. It knows nothing after Armv8.0, so the
 * later instructions that compilers use everywhere are decoded here: atomics, bti, signed returns.
 *
 * Relocating its tables takes milliseconds, which only an annotation should pay: hence dlopen.
 */
#include <capstone/capstone.h>
#include <ctype.h>
#include <inttypes.h>

#include "elf/arm64.h"

#define TEXT_OF(number) #number
#define LIBRARY_OF(version) "libcapstone.so." TEXT_OF(version)
#include "base/library.h"

struct arm64_disassembler {
	struct disassembler base;
	void *library;
	csh handle;
	cs_insn *scratch;
	typeof(&cs_disasm_iter) decode;
};

struct words {
	char mnemonic[CS_MNEMONIC_SIZE], operands[sizeof(((cs_insn *)NULL)->op_str)];
};

#define SET(field, ...) snprintf(field, sizeof(field), __VA_ARGS__)

static bool read_fixed(u32 word, struct words *words)
{
	static const struct {
		u32 word;
		struct words words;
	} fixed[] = {
		{ 0, { "udf", "#0" } },		 { 0xd503233f, { "paciasp" } },
		{ 0xd503237f, { "pacibsp" } },	 { 0xd50323bf, { "autiasp" } },
		{ 0xd50323ff, { "autibsp" } },	 { 0xd503219f, { "autia1716" } },
		{ 0xd50321df, { "autib1716" } }, { 0xd50320ff, { "xpaclri" } },
		{ 0xd503229f, { "csdb" } },	 { 0xd65f0bff, { "retaa" } },
		{ 0xd65f0fff, { "retab" } },	 { 0xd503241f, { "bti" } },
		{ 0xd503245f, { "bti", "c" } },	 { 0xd503249f, { "bti", "j" } },
		{ 0xd50324df, { "bti", "jc" } },
	};

	array__for_each(one, fixed) {
		if (one->word == word) {
			*words = one->words;
			return true;
		}
	}
	return false;
}

struct name {
	char text[8];
};

static struct name register_name(u32 word, int lowest, char width, const char *last)
{
	u32 number = arm64__field(word, lowest, 5);
	struct name name;

	if (number == ARM64_SP)
		SET(name.text, "%s", last ?: width == 'x' ? "xzr" : "wzr");
	else
		SET(name.text, "%c%u", width, number);
	return name;
}

/* cas, swp, and ldadd and its kin. */
static bool read_atomic(u32 word, struct words *words)
{
	static const char *const operations[] = { "ldadd",  "ldclr",  "ldeor",	"ldset", "ldsmax",
						  "ldsmin", "ldumax", "ldumin", "swp" };
	static const char *const sizes[] = { "b", "h", "", "" };
	bool compares = (word & 0x3fa07c00) == 0x08a07c00;
	u32 operation = arm64__field(word, 12, 4);
	char width = word >> 30 == 3 ? 'x' : 'w';

	if (!compares && ((word & 0x3f200c00) != 0x38200000 || operation >= ARRAY_SIZE(operations)))
		return false;
	SET(words->mnemonic, "%s%s%s%s", compares ? "cas" : operations[operation],
	    arm64__field(word, compares ? 22 : 23, 1) ? "a" : "",
	    arm64__field(word, compares ? 15 : 22, 1) ? "l" : "", sizes[word >> 30]);
	SET(words->operands, "%s, %s, [%s]", register_name(word, 16, width, NULL).text,
	    register_name(word, 0, width, NULL).text, register_name(word, 5, 'x', "sp").text);
	return true;
}

/* movz, movn, and orr with the zero register, are all a mov of a constant. */
static void respell_constant(u32 word, struct words *words)
{
	char width = word >> 31 ? 'x' : 'w';
	u64 value = (u64)arm64__field(word, 5, 16) << 16 * arm64__field(word, 21, 2);

	if ((word & 0x7f800000) == 0x12800000)
		value = ~value;
	else if ((word & 0x7f8003e0) == 0x320003e0 && strchr(words->operands, '#'))
		value = strtoull(strchr(words->operands, '#') + 1, NULL, 0);
	else if ((word & 0x7f800000) != 0x52800000)
		return;
	SET(words->mnemonic, "mov");
	SET(words->operands, "%s, #0x%" PRIx64, register_name(word, 0, width, NULL).text,
	    word >> 31 ? value : (u32)value);
}

/* objdump has offsets and counts of bits in decimal, and the operands of arithmetic in hex. */
static bool is_arithmetic(u32 word)
{
	/* add and sub; the logical ones; ccmp; fccmp; svc and brk; movi and its kin. */
	static const struct {
		u32 mask, bits;
	} classes[] = { { 0x1e000000, 0x10000000 }, { 0x1f000000, 0x12000000 },
			{ 0x1fe00000, 0x1a400000 }, { 0xff200c00, 0x1e200400 },
			{ 0xff000000, 0xd4000000 }, { 0x9ff80400, 0x0f000400 } };

	array__for_each(class, classes) {
		if (arm64__matches(word, class->mask, class->bits))
			return true;
	}
	return false;
}

static void respell_numbers(u32 word, struct words *words)
{
	const struct words old = *words;
	char *to = words->operands,
	     *end = to + sizeof(words->operands) - sizeof("#-9223372036854775808");

	for (const char *at = old.operands; *at && to < end;) {
		char *after = NULL;
		u64 value = *at == '#' ? strtoull(at + 1, &after, 0) : 0;
		bool is_shift = at - old.operands > 1 && isalpha(at[-2]);

		if (!after || after == at + 1 || *after == '.') {
			*to++ = *at++;
			continue;
		}
		to += is_arithmetic(word) && !is_shift ? sprintf(to, "#0x%" PRIx64, value)
						       : sprintf(to, "#%" PRId64, (s64)value);
		at = after;
	}
	*to = '\0';
}

/* The last operand is an address, which takes no '#'. */
static bool has_address(u32 word)
{
	return (word & 0x1f000000) == 0x10000000 || (word & 0x3b000000) == 0x18000000;
}

static void respell_condition(char *text)
{
	size_t length = strlen(text);
	char *last = length > 3 && !isalnum(text[length - 3]) ? text + length - 2 : NULL;

	if (last && (!strcmp(last, "hs") || !strcmp(last, "lo")))
		memcpy(last, *last == 'h' ? "cs" : "cc", sizeof("cs"));
}

static bool read_by_capstone(const struct arm64_disassembler *self, u32 word, u64 address,
			     struct words *words)
{
	u32 bytes = htole32(word);
	const u8 *code = (const u8 *)&bytes;
	size_t size = sizeof(bytes);
	uint64_t at = address;

	if (!self->decode(self->handle, &code, &size, &at, self->scratch))
		return false;
	SET(words->mnemonic, "%s",
	    self->scratch->id == ARM64_INS_INS ? "mov" : self->scratch->mnemonic);
	SET(words->operands, "%s", self->scratch->op_str);
	respell_condition(words->mnemonic);
	respell_condition(words->operands);
	respell_numbers(word, words);
	respell_constant(word, words);

	char *last = strrchr(words->operands, '#');
	if (last && has_address(word))
		sprintf(last, "%llx", strtoull(last + 1, NULL, 0));
	else if (last && arm64__branch(word).is_direct)
		*last = '\0';
	return true;
}

static void step(const struct disassembler *base, struct cursor *code, u64 address,
		 struct decoded *decoded)
{
	const struct arm64_disassembler *self = (const void *)base;
	u32 word = arm64__word(*code, 0);
	struct arm64_branch branch = arm64__branch(word);
	struct words words;

	*decoded = (struct decoded){ .size = MIN(cursor__left(code), ARM64_SIZE), .text = "(bad)" };
	cursor__take(code, decoded->size);
	if (decoded->size < ARM64_SIZE)
		return;
	decoded->flow = branch.flow;
	if (!read_fixed(word, &words) && !read_atomic(word, &words) &&
	    !read_by_capstone(self, word, address, &words)) {
		SET(decoded->text, ".inst  0x%08x", word);
		return;
	}
	if (branch.is_direct) {
		decoded->reference = REFERS_TO_CODE;
		decoded->target = address + branch.distance;
	}
	if (*words.operands || branch.is_direct)
		SET(decoded->text, "%-*.16s %s", MNEMONIC_WIDTH, words.mnemonic, words.operands);
	else
		SET(decoded->text, "%s", words.mnemonic);
}

static void destroy(struct disassembler *base)
{
	struct arm64_disassembler *self = (void *)base;

	CALL(self, cs_free, self->scratch, 1);
	CALL(self, cs_close, &self->handle);
	free(self);
}

struct error *arm64__new_disassembler(u16 machine __unused_arg, enum syntax syntax __unused_arg,
				      struct disassembler **result)
{
	struct arm64_disassembler self = { { step, destroy },
					   dlopen(LIBRARY_OF(CS_API_MAJOR), RTLD_LAZY) };

	if (!self.library)
		return error__new("cannot read arm64 code: %s; install libcapstone%d", dlerror(),
				  CS_API_MAJOR);
	if (CALL(&self, cs_open, CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &self.handle))
		return error__new("cannot read arm64 code: Capstone was built without it");
	self.scratch = alloc__check(CALL(&self, cs_malloc, self.handle));
	self.decode = dlsym(self.library, "cs_disasm_iter");
	*result = memcpy(alloc__zeroed(1, sizeof(self)), &self, sizeof(self));
	return NULL;
}
