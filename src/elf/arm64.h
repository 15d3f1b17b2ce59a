/* The few arm64 instructions that we recognise without a disassembler. Each is one word. */
#pragma once

#include "elf/isa.h"

#define ARM64_SIZE 4

enum {
	ARM64_FP = 29,
	ARM64_LINK = 30,
	ARM64_SP = 31
};

extern const struct isa isa_arm64;

struct error *arm64__new_disassembler(u16 machine, enum syntax syntax,
				      struct disassembler **result);
void arm64__paint_rules(const struct image *image, const struct cfi *cfi,
			struct rule_painter *painter);

/* The instruction with that index; or zero, which is none. */
static inline u32 arm64__word(struct cursor code, size_t index)
{
	if (index >= cursor__left(&code) / ARM64_SIZE)
		return 0;
	cursor__take(&code, index * ARM64_SIZE);
	return cursor__u32(&code);
}

static inline bool arm64__matches(u32 word, u32 mask, u32 bits)
{
	return (word & mask) == bits;
}

static inline u32 arm64__field(u32 word, int lowest, int bits)
{
	return word >> lowest & ((1U << bits) - 1);
}

static inline s32 arm64__signed_field(u32 word, int lowest, int bits)
{
	return (s32)(word << (32 - lowest - bits)) >> (32 - bits);
}

/* nop, bti, and those that sign and check pointers, which older CPUs take for a nop. */
static inline bool arm64__is_hint(u32 word)
{
	return (word & 0xfffff01f) == 0xd503201f;
}

struct arm64_branch {
	enum flow flow;
	bool is_direct;
	/* In bytes, from the instruction itself. */
	s32 distance;
};

struct arm64_branch arm64__branch(u32 word);

#define ARM64_NOWHERE INT32_MIN

/* What an instruction does to the stack pointer, the frame pointer and the link register. */
struct arm64_effect {
	/* What it adds to the stack pointer. */
	s32 sp_change;
	/* Where it loads or stores those two, from the stack pointer as it was before. */
	s32 fp_at, link_at;
	bool loads;
	/* It sets one of the two pointers to the other plus `addend`. */
	bool sets_fp, sets_sp;
	s32 addend;
	/* A bit for each register that it changes in some other way. */
	u32 spoils;
};

struct arm64_effect arm64__effect(u32 word);
