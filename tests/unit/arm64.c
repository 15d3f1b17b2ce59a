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
	if (base->number == (frame.on_fp ? ARM64_FP : ARM64_SP) && (s64)base->number2 != frame.offset)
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

		if (arm64__is_hint(arm64__word(code, i)) || dwarf_cfi_addrframe(tables, address, &row))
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

	if (!image)
		skip();

	struct score score = score_library(image);
	print_message("# %zu instructions, %zu known, %zu wrong\n", score.instructions, score.known, score.wrong);
	assert_true(score.known > score.instructions * 0.9);
	assert_true(score.wrong < score.known / 1000);
}

RUN_TESTS(cmocka_unit_test(frames_read_from_code_agree_with_the_compilers_tables))
