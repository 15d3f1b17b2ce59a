/* Reading arm64 code, on any machine. The libraries are those that `make arm64` has fetched. */
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "../support/test.h"
#include "base/file.h"
#include "elf/arm64_frames.h"

#define LIBRARIES "sysroot-arm64/lib/aarch64-linux-gnu"

struct score {
	size_t instructions, known, wrong;
};

/* How far below the base a register is saved; or zero. */
static s64 depth_of(Dwarf_Frame *row, int column)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	assert_int_equal(dwarf_frame_register(row, column, room, &ops, &count), 0);
	return count == 2 && ops[0].atom == DW_OP_call_frame_cfa ? -(s64)ops[1].number : 0;
}

/* Where a value is in two places, or either pointer would do, the two may choose differently. */
static bool agrees(struct arm64_frame frame, Dwarf_Frame *row)
{
	s64 link = depth_of(row, ARM64_LINK);
	Dwarf_Op *base;
	size_t count;

	assert_int_equal(dwarf_frame_cfa(row, &base, &count), 0);
	if (base->number == (frame.on_fp ? ARM64_FP : ARM64_SP) &&
	    (s64)base->number2 != frame.offset)
		return false;
	return !frame.link_depth || frame.link_depth == link;
}

/* The code is read as one stretch, as if there were no table to say where functions are. */
static struct score score_library(const struct image *image)
{
	CLEANUP(vec__free) arm64_frame_vec frames = { 0 };
	Dwarf_CFI *tables = dwarf_getcfi_elf(image->elf);
	struct score score = { 0 };
	u64 address = 0;
	struct cursor code = image__section_bytes(image, ".text", &address);

	arm64_frames__read(&frames, code);
	arm64_frames__add_dead_ends(&frames, code);
	for (size_t i = 0; i < frames.len; i++, address += ARM64_SIZE) {
		OWNED(free) Dwarf_Frame *row = NULL;

		if (arm64__is_hint(arm64__word(code, i)) ||
		    dwarf_cfi_addrframe(tables, address, &row))
			continue;
		score.instructions++;
		score.known += frames.at[i].known;
		score.wrong += frames.at[i].known && !agrees(frames.at[i], row);
	}
	dwarf_cfi_end(tables);
	return score;
}

TEST(frames_read_from_code_agree_with_the_compilers_tables)
{
	OWNED(image__close)
	struct image *image = image__open(
		file__open_regular("%s/" LIBRARIES "/libc.so.6", getenv("BUILD") ?: "build"));

	if (!image) {
		skip();
		return;
	}

	struct score score = score_library(image);
	assert_true(score.known > score.instructions * 0.9);
	/* A table may tell of a store a few instructions late. */
	assert_true(score.wrong < score.known / 1000);
}

TEST(a_frame_is_followed_through_its_frame_pointer)
{
	/* stp x29, x30, [sp, #-32]!; mov x29, sp; sub sp, sp, x0; bl; mov sp, x29; ldp; ret */
	const u32 words[] = { 0xa9be7bfd, 0x910003fd, 0xcb2063ff, 0x94000100,
			      0x910003bf, 0xa8c27bfd, 0xd65f03c0 };
	const struct arm64_frame empty = { true }, on_sp = { true, false, 32, 32, 24 },
				 on_fp = { true, true, 32, 32, 24 };
	const struct arm64_frame expected[] = { empty, on_sp, on_fp, on_fp, on_fp, on_sp, empty };
	CLEANUP(vec__free) arm64_frame_vec frames = { 0 };

	arm64_frames__read(&frames, cursor__over(words, sizeof(words)));
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		assert_true(arm64_frame__equals(frames.at[i], expected[i]));
}

TEST(a_call_that_never_returns_does_not_take_the_next_functions_frame)
{
	/* stp x29, x30, [sp, #-16]!; bl; and then a leaf that loops: nop; b; and one more: ret */
	const u32 words[] = {
		0xa9bf7bfd, 0x94000100, 0xd503201f, 0x17ffffff, 0x94000100, 0xd65f03c0
	};
	struct cursor code = cursor__over(words, sizeof(words));
	CLEANUP(vec__free) arm64_frame_vec frames = { 0 };

	arm64_frames__read(&frames, code);
	arm64_frames__add_dead_ends(&frames, code);
	assert_true(
		arm64_frame__equals(frames.at[1], (struct arm64_frame){ true, false, 16, 16, 8 }));
	assert_false(frames.at[2].known || frames.at[3].known || frames.at[4].known);
}

TEST(stubs_of_each_layout_give_their_slot)
{
	/* bti c; adrp x16, +0x2000; ldr x17, [x16, #24]; add x16, x16, #24; autia1716; br x17 */
	const u32 words[] = {
		0xd503245f, 0xd0000010, 0xf9400e11, 0x91006210, 0xd503219f, 0xd61f0220
	};
	struct cursor code = cursor__over(words, sizeof(words));

	for (size_t i = 0; i < ARRAY_SIZE(words); i++, cursor__take(&code, ARM64_SIZE)) {
		u64 slot = 0;

		assert_int_equal(!!isa_arm64.read_stub(code, 0x1010 + i * ARM64_SIZE, 8, 0, &slot),
				 i < 2);
		assert_int_equal(slot, i < 2 ? 0x3018 : 0);
	}
}

static struct decoded decode(const struct disassembler *disassembler, u32 word)
{
	struct cursor code = cursor__over(&word, sizeof(word));
	struct decoded decoded;

	disassembler__step(disassembler, &code, 0x1000, &decoded);
	assert_int_equal(cursor__left(&code), 0);
	return decoded;
}

TEST(spelling_is_objdumps)
{
	const struct {
		u32 word;
		const char *text;
		enum flow flow;
		u64 target;
	} cases[] = {
		{ 0xa9be7bfd, "stp    x29, x30, [sp, #-32]!" },
		{ 0x928002a0, "mov    x0, #0xffffffffffffffea" },
		{ 0x320003e0, "mov    w0, #0x1" },
		{ 0xf100001f, "cmp    x0, #0x0" },
		{ 0xd0000010, "adrp   x16, 3000" },
		{ 0xb8e00020, "ldaddal w0, w0, [x1]" },
		{ 0xc8e0fc41, "casal  x0, x1, [x2]" },
		{ 0xd503245f, "bti    c" },
		{ 0x2518e3e0, ".inst  0x2518e3e0" },
		{ 0x54000042, "b.cs   ", FLOW_BRANCH, 0x1008 },
		{ 0x37f80446, "tbnz   w6, #31, ", FLOW_BRANCH, 0x1088 },
		{ 0x97ffffff, "bl     ", FLOW_CALL, 0xffc },
		{ 0xd61f0220, "br     x17", FLOW_JUMP },
		{ 0xd65f0bff, "retaa", FLOW_RETURN },
	};
	OWNED(disassembler__free) struct disassembler *disassembler = NULL;

	assert_ok(disassembler__new(EM_AARCH64, SYNTAX_ATT, &disassembler));
	array__for_each(each, cases) {
		struct decoded decoded = decode(disassembler, each->word);

		assert_string_equal(decoded.text, each->text);
		assert_int_equal(decoded.flow, each->flow);
		assert_int_equal(decoded.target, each->target);
	}
}

/* The sanitizers are half of this test. */
TEST(any_words_give_texts_and_frames_that_hold_what_they_saved)
{
	/* Returns, pushes, pops and changes to the two pointers, with any operands. */
	static const u32 kinds[][2] = { { 0, UINT32_MAX },	    { 0xd65f03c0, 0 },
					{ 0xa8007bfd, 0x01ff8000 }, { 0x910003bd, 0x407ffc42 },
					{ 0xf80003fe, 0x005ffc00 }, { 0x94000000, 0 } };
	OWNED(disassembler__free) struct disassembler *disassembler = NULL;
	CLEANUP(vec__free) arm64_frame_vec frames = { 0 };
	u32 words[20000];
	size_t saved = 0;
	u64 seed = 1;

	assert_ok(disassembler__new(EM_AARCH64, SYNTAX_ATT, &disassembler));
	array__for_each(word, words) {
		const u32 *kind = kinds[random_below(&seed, ARRAY_SIZE(kinds))];

		*word = kind[0] | (random_below(&seed, UINT32_MAX) & kind[1]);
		assert_true(*decode(disassembler, *word).text);
	}
	arm64_frames__read(&frames, cursor__over(words, sizeof(words)));
	arm64_frames__add_dead_ends(&frames, cursor__over(words, sizeof(words)));
	vec__for_each(frame, &frames) {
		saved += frame->known && frame->link_depth;
		if (frame->known && !frame->on_fp)
			assert_in_range(frame->link_depth, 0, frame->offset);
	}
	assert_true(saved > 100);
}

RUN_TESTS(cmocka_unit_test(frames_read_from_code_agree_with_the_compilers_tables),
	  cmocka_unit_test(a_frame_is_followed_through_its_frame_pointer),
	  cmocka_unit_test(a_call_that_never_returns_does_not_take_the_next_functions_frame),
	  cmocka_unit_test(stubs_of_each_layout_give_their_slot),
	  cmocka_unit_test(spelling_is_objdumps),
	  cmocka_unit_test(any_words_give_texts_and_frames_that_hold_what_they_saved))
