/* Headers, padding, fit and colour. */
#include "../support/render.h"
#include "base/clock.h"
#include "base/text.h"

TEST(a_table_has_totals_and_aligned_columns)
{
	PROFILE profile =
		INVENT({ 3, "main > parse", "web" }, { 1, "[incomplete] > kernel!copy", "db" });

	profile->duration = 1500 * MILLISECOND;
	profile->events.at[EVENT_FIRST].ledger.counts[LEDGER_NO_ROOM] = 2;
	profile->events.at[EVENT_FIRST].ledger.counts[LEDGER_THROTTLED] = 5;
	assert_text(render__text(profile, "-n"),
		    "# Samples: 4 of event 'cpu-clock' in 1.50 s\n"
		    "# Event count: 40\n"
		    "# Lost samples: 7; complete stacks: 75.00%\n"
		    "#\n"
		    "# Overhead   Samples  Command  Shared Object      Symbol\n"
		    "# ........  ........  .......  .................  .........\n"
		    "#\n"
		    "    75.00%         3  web      app                [.] parse\n"
		    "    25.00%         1  db       [kernel.kallsyms]  [k] copy\n");
}

TEST(a_hierarchy_indents_each_level)
{
	PROFILE profile = invent__machine();

	assert_text(render__text(profile, "-q -H --comms db"), "    25.00%  db\n"
							       "       13.00%  libc.so\n"
							       "          13.00%  [.] memcpy\n"
							       "       12.00%  [kernel.kallsyms]\n"
							       "          12.00%  [k] copy\n");
}

TEST(wide_characters_are_padded_by_their_columns)
{
	PROFILE profile = INVENT({ 3, "f", "日本語" }, { 1, "f", "abc" });

	assert_text(render__text(profile, "-q -s comm,sym"), "    75.00%  日本語   [.] f\n"
							     "    25.00%  abc      [.] f\n");
}

TEST(only_a_terminal_cuts_names)
{
	PROFILE profile = INVENT({ 1, "a_function_with_a_long_name" });

	assert_text(render__on_terminal(profile, "-q -s sym", 30, false),
		    "   100.00%  [.] a_function_w..\n");
	assert_text(render__text(profile, "-q -s sym"),
		    "   100.00%  [.] a_function_with_a_long_name\n");
}

TEST(no_line_is_wider_than_the_terminal)
{
	static const char *const views[] = { "-n",	"-H -g",     "--children -g fractal",
					     "-g flat", "-g folded", "-s +cmdline,pid" };
	PROFILE profile = invent__random(0, 40);

	invent__add(profile, &(struct sample){ 30, "main > 長い名前の関数長い名前の関数\x01\x02",
					       "日本語" });
	array__for_each(view, views) {
		for (size_t width = 10; width < 100; width += 3) {
			OWNED(free) char *text = render__on_terminal(profile, *view, width, false);

			assert_non_null(strchr(text, '%'));
			for (char *rest = text; rest;)
				assert_in_range(text__width(strsep(&rest, "\n")), 0, width);
		}
	}
}

TEST(shares_are_red_from_five_percent_and_green_from_a_half)
{
	PROFILE profile = INVENT({ 892, "a" }, { 50, "b" }, { 49, "c" }, { 5, "d" }, { 4, "e" });

	assert_text(render__on_terminal(profile, "-q -s sym", 80, true),
		    "\033[31m    89.20%\033[m  [.] a\n"
		    "\033[31m     5.00%\033[m  [.] b\n"
		    "\033[32m     4.90%\033[m  [.] c\n"
		    "\033[32m     0.50%\033[m  [.] d\n"
		    "     0.40%  [.] e\n");
}

RUN_TESTS(cmocka_unit_test(a_table_has_totals_and_aligned_columns),
	  cmocka_unit_test(a_hierarchy_indents_each_level),
	  cmocka_unit_test(wide_characters_are_padded_by_their_columns),
	  cmocka_unit_test(only_a_terminal_cuts_names),
	  cmocka_unit_test(no_line_is_wider_than_the_terminal),
	  cmocka_unit_test(shares_are_red_from_five_percent_and_green_from_a_half))
