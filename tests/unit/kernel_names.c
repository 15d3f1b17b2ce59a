/* Names of kernel code, from a kernel that is made up. */
#include <inttypes.h>

#include "../support/test.h"
#include "symbols/kernel.h"

struct fake {
	struct kernel_names *names;
	/* What it says of any address. */
	const char *answer;
	size_t questions;
};

static const char *describe(void *context, u64 address __unused_arg)
{
	struct fake *fake = context;

	fake->questions++;
	return fake->answer;
}

static void fake__free(struct fake *fake)
{
	kernel_names__free(fake->names);
}

#define FAKE(fake, text)                                           \
	CLEANUP(fake__free) struct fake fake = { .answer = text }; \
	fake.names = kernel_names__new(describe, &fake)

static char *find(struct fake *fake, u64 address, u64 time)
{
	struct kernel_place place = kernel_names__find(fake->names, address, time);

	return alloc__format("%s %s %" PRIx64 "/%" PRIx64, place.binary, place.function ?: "?",
			     place.into, place.size);
}

static void tell(struct fake *fake, enum change_kind kind, u64 time, const char *text)
{
	kernel_names__apply(
		fake->names,
		&(struct change){
			.kind = kind, .time = time, .text = text, .start = 0x1000, .size = 0x40 });
}

TEST(answers_name_the_kernel_a_module_a_program_or_nothing)
{
	FAKE(fake, "vfs_read+0x1a/0x2f0");

	assert_text(find(&fake, 1, 0), "[kernel.kallsyms] vfs_read 1a/2f0");
	fake.answer = "ext4_map+0x4/0x80 [ext4]";
	assert_text(find(&fake, 2, 0), "[ext4] ext4_map 4/80");
	fake.answer = "bpf_prog_ab_x+0x8/0x10";
	assert_text(find(&fake, 3, 0), "bpf_prog_ab_x bpf_prog_ab_x 8/10");
	fake.answer = "0xffffffffc0001000";
	assert_text(find(&fake, 4, 0), "[kernel.kallsyms] ? 0/0");
}

TEST(the_kernel_is_asked_again_only_after_a_change)
{
	FAKE(fake, "old+0x0/0x8 [first]");

	assert_text(find(&fake, 1, 5), "[first] old 0/8");
	tell(&fake, CHANGE_RENAME, 6, "thread");
	assert_text(find(&fake, 1, 7), "[first] old 0/8");
	assert_int_equal(fake.questions, 1);
	fake.answer = "new+0x0/0x8 [second]";
	tell(&fake, CHANGE_MODULE, 10, "second");
	assert_text(find(&fake, 1, 10), "[second] new 0/8");
}

TEST(a_module_does_not_name_samples_from_before_it_came)
{
	FAKE(fake, "new+0x0/0x8 [second]");

	tell(&fake, CHANGE_MODULE, 10, "second");
	assert_text(find(&fake, 1, 9), "[kernel.kallsyms] ? 0/0");
}

TEST(programs_that_share_an_address_go_by_time)
{
	FAKE(fake, "bpf_prog_c+0x4/0x40");

	tell(&fake, CHANGE_KERNEL_CODE_REMOVED, 10, "bpf_prog_a");
	tell(&fake, CHANGE_KERNEL_CODE_ADDED, 20, "bpf_prog_b");
	tell(&fake, CHANGE_KERNEL_CODE_REMOVED, 30, "bpf_prog_b");
	tell(&fake, CHANGE_KERNEL_CODE_ADDED, 40, "bpf_prog_c");
	assert_text(find(&fake, 0x1004, 9), "bpf_prog_a bpf_prog_a 4/40");
	assert_text(find(&fake, 0x1004, 15), "[kernel.kallsyms] ? 0/0");
	assert_text(find(&fake, 0x1004, 40), "bpf_prog_c bpf_prog_c 4/40");
	kernel_names__prune(fake.names, 25);
	assert_text(find(&fake, 0x103f, 25), "bpf_prog_b bpf_prog_b 3f/40");
	kernel_names__prune(fake.names, 50);
	assert_text(find(&fake, 0x1004, 50), "bpf_prog_c bpf_prog_c 4/40");
}

RUN_TESTS(cmocka_unit_test(answers_name_the_kernel_a_module_a_program_or_nothing),
	  cmocka_unit_test(the_kernel_is_asked_again_only_after_a_change),
	  cmocka_unit_test(a_module_does_not_name_samples_from_before_it_came),
	  cmocka_unit_test(programs_that_share_an_address_go_by_time))
