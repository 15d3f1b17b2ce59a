/* Folded text as an input. */
#include "formats/folded_input.h"

#include "../support/render.h"
#include "base/file.h"

#define CLEAN "db;query;sys_read_[k] 12\nweb;main;operator new(unsigned long) 40\n"

static struct error *read_text(const char *text, struct profile *profile)
{
	struct intake in = intake__over(text, strlen(text));

	return folded__read(&in, profile);
}

static void assert_reads_as(const char *text, const char *expected)
{
	PROFILE profile = profile__new();

	assert_ok(read_text(text, profile));
	assert_text(render__folded(profile, ""), expected);
}

static void assert_refused(const char *text, const char *words)
{
	PROFILE profile = profile__new();

	assert_fails(read_text(text, profile), words);
}

TEST(rows_have_the_command_the_function_and_the_mode)
{
	PROFILE profile = profile__new();

	assert_ok(read_text(CLEAN, profile));
	assert_rows(profile, "-n --show-cpu-utilization",
		    "76.92%|0.00%|76.92%|40|web|[unknown]|[.] operator new(unsigned long)\n"
		    "23.08%|23.08%|0.00%|12|db|[kernel.kallsyms]|[k] sys_read\n");
}

TEST(text_as_people_save_it_reads_as_clean_text)
{
	static const char *const texts[] = {
		"db;query;sys_read_[k] 12\r\nweb;main;operator new(unsigned long) 40\r\n",
		"\xef\xbb\xbf" CLEAN,
		"# a title\n\n  # old;main 3\n" CLEAN " \t\n\n",
		"web;main;operator new(unsigned long) 40\ndb;query;sys_read_[k] 12",
		"  db; query; sys_read_[k]\t12 \nweb;main;operator new(unsigned long);   40.0\n",
		"db;query;sys_read_[k] 12 # was 5\nweb;main;operator new(unsigned long) 40\t#\n",
		"db;query;sys_read_[k] 5\nweb;main;operator new(unsigned long) 40\nweb;idle 0\n"
		"db;query;sys_read_[k] 7\n",
	};

	array__for_each(text, texts)
		assert_reads_as(*text, CLEAN);
}

TEST(names_may_hold_spaces_numbers_and_marks)
{
	const char *text = "Task 1 #4;{lambda(int)#1};phase 2 7\napp 3\n"
			   "app;[incomplete];app+0x10;[unknown] 1\n";

	assert_reads_as(text, text);
}

TEST(what_is_exported_reads_back)
{
	for (u64 seed = 0; seed < 20; seed++) {
		PROFILE profile = invent__random(seed * 100, 100);
		OWNED(free) char *text = render__folded(profile, "");

		assert_reads_as(text, text);
	}
}

TEST(a_bad_line_is_named)
{
	assert_refused(CLEAN "web;main\n",
		       "line 3 is not COMM;ROOT;...;LEAF SAMPLES: it does not end");
	assert_refused("hello\n", "not a bpfprof recording or a perf.data file");
	assert_refused("a;b -3\n", "not a whole number");
	assert_refused("a;b 1.5\n", "not a whole number");
	assert_refused("a;b 1,200\n", "not a whole number");
	assert_refused("a;b 1.000\n", "may mean thousands");
	assert_refused("a;b 1\ra;c 2\r", "end lines with LF or CRLF");
	assert_refused("a;b 99999999999999999999999\n", "more than 2^53");
	assert_refused("a;b 9007199254740992\na;c 1\n", "line 2");
	assert_refused("# nothing\n\n", "only comments and blank lines");
}

TEST(the_deepest_stack_is_read_and_no_deeper)
{
	OWNED(free)
	char *text = WRITTEN(out, {
		for (int i = 0; i <= PROFILE_MAX_DEPTH; i++)
			fputs("f;", out);
		fputs("f 1\n", out);
	});

	assert_refused(text, "more than 4,096 frames");
	assert_reads_as(text + 2, text + 2);
}

RUN_TESTS(cmocka_unit_test(rows_have_the_command_the_function_and_the_mode),
	  cmocka_unit_test(text_as_people_save_it_reads_as_clean_text),
	  cmocka_unit_test(names_may_hold_spaces_numbers_and_marks),
	  cmocka_unit_test(what_is_exported_reads_back), cmocka_unit_test(a_bad_line_is_named),
	  cmocka_unit_test(the_deepest_stack_is_read_and_no_deeper))
