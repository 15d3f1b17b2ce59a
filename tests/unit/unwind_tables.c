/* The rules of whole system libraries, as BPF finds them, against libdw's reading of them. */
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "../support/test.h"
#include "base/file.h"
#include "symbols/debug_info.h"
#include "symbols/unwinder.h"

#define HEAP_WORDS (4 * MIB)
#define LOAD_ADDRESS 0x7f0000000000
#define VSYSCALL_PAGE 0xffffffffff600000
#define PID 1
#define SPACE_ID 7

struct subject {
	struct object *object;
	struct spaces spaces;
	struct walk_index index;
	struct unwinder *unwinder;
	u8 word_size;
	size_t rows, too_hard;
};

static void never_waits(void *context __unused_arg)
{
	fail_msg("the tables were evicted");
}

static void subject__open(struct subject *subject, int fd)
{
	*subject = (struct subject){ .object = object__new("subject", fd, NULL),
				     .index.mask = HEAP_WORDS - 1 };
	subject->index.tables = alloc__zeroed(
		1, sizeof(struct walk_tables) + HEAP_WORDS * sizeof(u32) + WALK_HEAP_SLACK);
	subject->unwinder = unwinder__new(subject->index, never_waits, NULL);
	spaces__apply(&subject->spaces, &(struct change){ .kind = CHANGE_MAP,
							  .pid = PID,
							  .start = LOAD_ADDRESS,
							  .size = subject->object->status.st_size,
							  .object = subject->object });
	/* As /proc lists it for every process. */
	spaces__apply(&subject->spaces, &(struct change){ .kind = CHANGE_MAP,
							  .pid = PID,
							  .start = VSYSCALL_PAGE,
							  .size = ARCH_PAGE_SIZE,
							  .object = subject->object });
	unwinder__publish(subject->unwinder, spaces__find(&subject->spaces, PID, 0), PID, SPACE_ID);
	assert_true(object__load(subject->object));
	subject->word_size = image__word_size(subject->object->image);
}

static void subject__close(struct subject *subject)
{
	unwinder__free(subject->unwinder);
	free(subject->index.tables);
	spaces__free(&subject->spaces);
	object__put(subject->object);
}

/* The host's lookup loads the piece, and BPF's must then agree. */
static struct walk_rule subject__rule(struct subject *subject, u64 address)
{
	address += LOAD_ADDRESS - object__shift(subject->object);

	struct walk_rule rule = unwinder__rule(subject->unwinder,
					       spaces__find(&subject->spaces, PID, 0), address, 0);
	u32 space = walk_index__space(subject->index, PID, SPACE_ID);
	assert_int_equal(walk_index__rule(subject->index, space, address).bits, rule.bits);
	return rule;
}

/* Whether a register is saved at the base plus `*offset`. */
static bool saved_at(Dwarf_Frame *frame, u32 column, s64 *offset)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	assert_int_equal(dwarf_frame_register(frame, column, room, &ops, &count), 0);
	*offset = count == 2 ? ops[1].number : 0;
	return (count == 1 || (count == 2 && ops[1].atom == DW_OP_plus_uconst)) &&
	       ops[0].atom == DW_OP_call_frame_cfa;
}

static void check_register(const struct subject *subject, Dwarf_Frame *frame, struct walk_rule rule,
			   enum arch_register number)
{
	enum rule_registers which = number == ARCH_FP ? RULE_FP : RULE_BX;
	s64 slot = number == ARCH_FP ? rule.fp_slot : rule.bx_slot, offset;
	bool saved = saved_at(frame, arch__column(number, subject->word_size), &offset);

	if (rule.slots_from_fp)
		return;
	if (saved && offset < 0 && offset >= -RULE_SLOTS * subject->word_size) {
		assert_true(rule.saved & which);
		assert_int_equal((slot + 1) * subject->word_size, -offset);
	} else {
		assert_false(rule.saved & which);
		assert_true(!saved || rule.lost & which);
	}
}

static void check_base(const struct subject *subject, Dwarf_Frame *frame, struct walk_rule rule,
		       u64 address)
{
	Dwarf_Op *ops;
	size_t count;

	assert_int_equal(dwarf_frame_cfa(frame, &ops, &count), 0);

	bool extended = ops[0].atom == DW_OP_bregx, indirect = false;
	u64 column = extended ? ops[0].number : (u64)ops[0].atom - DW_OP_breg0;
	s64 offset = extended ? ops[0].number2 : ops[0].number;
	for (size_t i = 1; i < count; i++) {
		indirect |= ops[i].atom == DW_OP_deref;
		if (ops[i].atom == DW_OP_ge && address % 16 >= (u64)ops[i - 1].atom - DW_OP_lit0)
			offset += subject->word_size;
	}
	assert_int_equal(rule.base, arch__register(column, subject->word_size));
	assert_int_equal(rule.offset, offset);
	assert_int_equal(rule.kind == RULE_INDIRECT || rule.kind == RULE_INDEXED ||
				 rule.kind == RULE_SIGNAL,
			 indirect);
}

static void check_address(struct subject *subject, Dwarf_Frame *frame, u64 address)
{
	struct walk_rule rule = subject__rule(subject, address);
	bool signal;
	s64 offset;
	bool returns = saved_at(frame, dwarf_frame_info(frame, NULL, NULL, &signal), &offset);

	subject->rows++;
	subject->too_hard += rule.kind == RULE_TOO_HARD;
	if (rule.kind == RULE_TOO_HARD)
		return;
	assert_int_equal(rule.kind == RULE_SIGNAL, signal);
	assert_int_equal(rule.kind == RULE_ENTRY || rule.kind == RULE_RETURN_IN_REGISTER || signal,
			 !returns);
	if (rule.kind != RULE_ENTRY)
		check_base(subject, frame, rule, address);
	if (!returns)
		return;
	assert_int_equal((rule.kind == RULE_PLAIN ? rule.operand : -1) * subject->word_size,
			 offset);
	check_register(subject, frame, rule, ARCH_FP);
	check_register(subject, frame, rule, ARCH_BX);
}

static void check_library(const char *path)
{
	CLEANUP(subject__close) struct subject subject;

	subject__open(&subject, file__open_regular("%s", path));

	Dwarf_CFI *cfi = dwarf_getcfi_elf(subject.object->image->elf);
	vec__for_each(range, &subject.object->cfi.ranges) {
		for (Dwarf_Addr at = range->start, end; at < range->start + range->size; at = end) {
			Dwarf_Frame *frame;

			assert_int_equal(dwarf_cfi_addrframe(cfi, at, &frame), 0);
			dwarf_frame_info(frame, NULL, &end, NULL);
			check_address(&subject, frame, at);
			check_address(&subject, frame, end - 1);
			free(frame);
		}
	}
	dwarf_cfi_end(cfi);
	assert_false(subject.object->cfi.malformed);
	assert_true(subject.rows > 1000);
	assert_true(subject.too_hard < subject.rows / 200);
}

TEST(system_libraries_agree_with_libdw)
{
	check_library("/lib/x86_64-linux-gnu/libc.so.6");
	check_library("/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2");
	check_library("/usr/lib/x86_64-linux-gnu/libstdc++.so.6");
	check_library("/usr/lib/x86_64-linux-gnu/libcrypto.so.3");
	check_library("/usr/lib32/libc.so.6");
}

/* The sanitizers are half of this test. */
TEST(scrambled_tables_give_only_valid_rules)
{
	size_t size, malformed = 0;
	OWNED(free) char *file = file__read(&size, "/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2");
	OWNED(image__close)
	struct image *image =
		image__open(file__open_regular("/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2"));
	struct section tables = { 0 }, text = { 0 };

	assert_true(image__find_section(image, ".eh_frame", &tables) &&
		    image__find_section(image, ".text", &text));
	for (unsigned int round = 0, seed = 1; round < 200; round++) {
		OWNED(fclose) FILE *copy = tmpfile();
		CLEANUP(subject__close) struct subject subject;

		fwrite(file, 1, size, copy);
		for (unsigned int i = 0; i <= round % 20; i++) {
			fseek(copy, tables.header.sh_offset + rand_r(&seed) % tables.header.sh_size,
			      SEEK_SET);
			fputc(rand_r(&seed), copy);
		}
		fflush(copy);
		subject__open(&subject, file__open_regular("/proc/self/fd/%d", fileno(copy)));
		for (u64 at = 0; at < text.header.sh_size; at += 61) {
			u8 kind = subject__rule(&subject, text.header.sh_addr + at).kind;

			assert_true(kind < RULE_NOT_CODE);
			malformed += kind == RULE_MALFORMED;
		}
	}
	assert_true(malformed > 0);
}

RUN_TESTS(cmocka_unit_test(system_libraries_agree_with_libdw),
	  cmocka_unit_test(scrambled_tables_give_only_valid_rules))
