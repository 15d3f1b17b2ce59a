#include "elf/arm64.h"

#define BTI_C 0xd503245f

static u32 first_register(u32 word)
{
	return arm64__field(word, 0, 5);
}

static u32 base_register(u32 word)
{
	return arm64__field(word, 5, 5);
}

static struct arm64_branch direct(enum flow flow, s32 words)
{
	return (struct arm64_branch){ flow, true, words * ARM64_SIZE };
}

struct arm64_branch arm64__branch(u32 word)
{
	static const enum flow through_register[8] = { FLOW_JUMP, FLOW_CALL,
						       FLOW_RETURN, [4] = FLOW_RETURN };

	/* b and bl; b.cond, cbz and cbnz; tbz and tbnz; br, blr, ret and eret, signed or not. */
	if (arm64__matches(word, 0x7c000000, 0x14000000))
		return direct(word >> 31 ? FLOW_CALL : FLOW_JUMP, arm64__signed_field(word, 0, 26));
	if (arm64__matches(word, 0xff000000, 0x54000000) ||
	    arm64__matches(word, 0x7e000000, 0x34000000))
		return direct(FLOW_BRANCH, arm64__signed_field(word, 5, 19));
	if (arm64__matches(word, 0x7e000000, 0x36000000))
		return direct(FLOW_BRANCH, arm64__signed_field(word, 5, 14));
	if (arm64__matches(word, 0xfe1ff000, 0xd61f0000))
		return (struct arm64_branch){ through_register[arm64__field(word, 21, 3)] };
	return (struct arm64_branch){ FLOW_NONE };
}

/* Of a general register; the number of the stack pointer stands for zero here. */
static u32 bit_of(u32 number)
{
	return number == ARM64_SP ? 0 : 1U << number;
}

static void effect__transfer(struct arm64_effect *effect, u32 number, bool on_stack, s32 offset)
{
	if (on_stack && number == ARM64_FP)
		effect->fp_at = offset;
	else if (on_stack && number == ARM64_LINK)
		effect->link_at = offset;
	else if (effect->loads)
		effect->spoils |= bit_of(number);
}

/* The two bits that say how a load or a store uses its offset. */
enum indexing {
	INDEX_AFTER = 1,
	INDEX_BEFORE = 3
};

/* Returns the offset at which it loads or stores. */
static s32 effect__index(struct arm64_effect *effect, u32 word, enum indexing indexing, s32 offset)
{
	if (indexing != INDEX_AFTER && indexing != INDEX_BEFORE)
		return offset;
	if (base_register(word) == ARM64_SP)
		effect->sp_change = offset;
	effect->spoils |= bit_of(base_register(word));
	return indexing == INDEX_AFTER ? 0 : offset;
}

static void effect__read_memory(struct arm64_effect *effect, u32 word)
{
	bool vector = arm64__field(word, 26, 1),
	     pair = arm64__matches(word, 0x3a000000, 0x28000000);
	bool on_stack = base_register(word) == ARM64_SP && word >> 30 == (pair ? 2 : 3);
	u32 size = vector ? 4 << (word >> 30) : 4 << (word >> 31);
	s32 offset = 0;

	if (pair)
		offset = effect__index(effect, word, arm64__field(word, 23, 2),
				       arm64__signed_field(word, 15, 7) * (s32)size);
	else if (arm64__matches(word, 0x3b200000, 0x38000000))
		offset = effect__index(effect, word, arm64__field(word, 10, 2),
				       arm64__signed_field(word, 12, 9));
	else if (arm64__matches(word, 0x3b800000, 0x39000000))
		offset = arm64__field(word, 10, 12) * sizeof(u64);
	else
		on_stack = false;
	if (vector)
		return;
	effect->loads = arm64__field(word, 22, pair ? 1 : 2) ||
			arm64__matches(word, 0x3b000000, 0x18000000);
	effect__transfer(effect, first_register(word), on_stack, offset);
	if (pair)
		effect__transfer(effect, arm64__field(word, 10, 5), on_stack, offset + sizeof(u64));
}

/* add or sub, with a constant. */
static void effect__read_addition(struct arm64_effect *effect, u32 word)
{
	u32 to = first_register(word), from = base_register(word);
	s32 size = arm64__field(word, 10, 12) << 12 * arm64__field(word, 22, 1);

	effect->addend = arm64__field(word, 30, 1) ? -size : size;
	effect->sets_fp = to == ARM64_FP && from == ARM64_SP;
	effect->sets_sp = to == ARM64_SP && from == ARM64_FP;
	if (to == ARM64_SP && from == ARM64_SP)
		effect->sp_change = effect->addend;
	else if (!effect->sets_fp && !effect->sets_sp)
		effect->spoils = 1U << to;
}

/* add and sub with a register; and, orr and eor with a constant; addvl and addpl. */
static bool can_write_sp(u32 word)
{
	return arm64__matches(word, 0x3fe00000, 0x0b200000) ||
	       (arm64__matches(word, 0x1f800000, 0x12000000) && arm64__field(word, 29, 2) != 3) ||
	       arm64__matches(word, 0xffa0f800, 0x04205000);
}

struct arm64_effect arm64__effect(u32 word)
{
	struct arm64_effect effect = { .fp_at = ARM64_NOWHERE, .link_at = ARM64_NOWHERE };

	if (arm64__matches(word, 0x0a000000, 0x08000000))
		effect__read_memory(&effect, word);
	else if (arm64__matches(word, 0xbf800000, 0x91000000))
		effect__read_addition(&effect, word);
	else if (can_write_sp(word))
		effect.spoils = 1U << first_register(word);
	/* Any other arithmetic, on constants or on registers. */
	else if (arm64__matches(word, 0x1c000000, 0x10000000) ||
		 arm64__matches(word, 0x0e000000, 0x0a000000))
		effect.spoils = bit_of(first_register(word));
	else if (arm64__branch(word).flow == FLOW_CALL)
		effect.spoils = bit_of(ARM64_LINK);
	return effect;
}

/* adrp x16; ldr x17, [x16]; add x16; br x17. There may be a bti before, and a check inside. */
static u8 read_stub(struct cursor code, u64 address, u8 word_size __unused_arg,
		    u64 got __unused_arg, u64 *slot)
{
	const u64 page = 4096;
	size_t first = arm64__word(code, 0) == BTI_C;
	u32 adrp = arm64__word(code, first), load = arm64__word(code, first + 1);
	s64 pages = arm64__signed_field(adrp, 5, 19) * 4 + (s32)arm64__field(adrp, 29, 2);

	if (!arm64__matches(adrp, 0x9f00001f, 0x90000010) ||
	    !arm64__matches(load, 0xffc003ff, 0xf9400211))
		return 0;
	*slot = ((address + first * ARM64_SIZE) & -page) + pages * page +
		arm64__field(load, 10, 12) * sizeof(u64);
	return 6 * ARM64_SIZE;
}

static bool jump_target(struct cursor code, u64 address, u64 *target)
{
	size_t first = arm64__is_hint(arm64__word(code, 0));
	struct arm64_branch branch = arm64__branch(arm64__word(code, first));

	*target = address + first * ARM64_SIZE + branch.distance;
	return branch.flow == FLOW_JUMP && branch.is_direct &&
	       cursor__left(&code) == (first + 1) * ARM64_SIZE;
}

static struct code_site read_site(const u8 code[ISA_SITE_SIZE])
{
	struct cursor words = cursor__over(code, ISA_SITE_SIZE);
	struct arm64_effect before = arm64__effect(arm64__word(words, 0));
	struct arm64_branch last = arm64__branch(arm64__word(words, 1));

	return (struct code_site){
		.is_call = last.flow == FLOW_CALL,
		.is_direct = last.flow == FLOW_CALL && last.is_direct,
		.distance = last.distance - ARM64_SIZE,
		.has_left_frame =
			last.flow == FLOW_RETURN || (before.loads && before.fp_at != ARM64_NOWHERE),
	};
}

static bool sets_frame_pointer(struct cursor code, u8 word_size __unused_arg)
{
	while (cursor__left(&code)) {
		if (arm64__effect(cursor__u32(&code)).sets_fp)
			return true;
	}
	return false;
}

const struct isa isa_arm64 = {
	.alignment = ARM64_SIZE,
	.stub_alignment = 2 * ARM64_SIZE,
	.read_stub = read_stub,
	.jump_target = jump_target,
	.read_site = read_site,
	.sets_frame_pointer = sets_frame_pointer,
	.paint_rules = arm64__paint_rules,
	.new_disassembler = arm64__new_disassembler,
};
