/* Which samples a view keeps, and what its shares are taken of. */
#include "../support/render.h"

TEST(comms_filter_each_sample_even_without_their_key)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s sym --comms db", "13.00%|[.] memcpy\n12.00%|[k] copy\n");
	assert_rows(profile, "-s dso --comms web,worker", "55.00%|app\n20.00%|libc.so\n");
}

TEST(dsos_and_symbols_test_the_leaf)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s comm --dsos libc.so", "20.00%|worker\n13.00%|db\n");
	assert_rows(profile, "-s comm --dsos /opt/app", "55.00%|web\n");
	assert_rows(profile, "-s comm --dsos db", "");
	assert_rows(profile, "-s comm --symbols parse,copy,serve", "55.00%|web\n12.00%|db\n");
}

TEST(names_match_exactly)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "--comms we,webs,WEB", "");
	assert_rows(profile, "--dsos libc", "");
	assert_rows(profile, "--symbols mem.*,cpy", "");
}

TEST(pid_is_a_process_and_tid_a_thread)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s pid --pid 10", "40.00%|10:web\n20.00%|11:worker\n");
	assert_rows(profile, "-s pid --pid 11", "");
	assert_rows(profile, "-s pid --tid 10,20", "40.00%|10:web\n15.00%|20:web\n");
}

TEST(cpu_shrinks_the_total)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s comm --cpu 1-3", "41.67%|worker\n31.25%|web\n27.08%|db\n");
}

TEST(filters_all_apply_and_shares_may_be_relative)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s sym --comms db --dsos libc.so", "13.00%|[.] memcpy\n");
	assert_rows(profile, "-s sym --comms db --percentage relative",
		    "52.00%|[.] memcpy\n48.00%|[k] copy\n");
}

TEST(unresolved_samples_can_be_hidden)
{
	PROFILE profile = INVENT({ 5, "main > app+0x10" }, { 3, "main > [unknown]" },
				 { 2, "app+0x10 > named" });

	assert_rows(profile, "-s sym",
		    "50.00%|[.] app+0x10\n30.00%|[.] [unknown]\n20.00%|[.] named\n");
	assert_rows(profile, "-s sym -U", "20.00%|[.] named\n");
}

TEST(a_row_at_the_percent_limit_stays)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s comm --percent-limit 25", "55.00%|web\n25.00%|db\n");
	assert_rows(profile, "-s comm --percent-limit 25.01", "55.00%|web\n");
}

TEST(parent_is_the_innermost_match_with_the_leaf_included)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s dso --parent ^(main|serve|copy)$",
		    "40.00%|app|serve\n"
		    "20.00%|libc.so|serve\n"
		    "15.00%|app|main\n"
		    "13.00%|libc.so|[other]\n"
		    "12.00%|[kernel.kallsyms]|copy\n");
}

TEST(excluding_others_leaves_the_shares)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s parent --parent load|query -x", "25.00%|query\n15.00%|load\n");
}

TEST(max_stack_keeps_the_innermost_frames)
{
	PROFILE profile = INVENT({ 3, "main > f > g" }, { 1, "main > g" });

	assert_rows(profile, "-s sym --children --max-stack 2",
		    "100.00%|100.00%|[.] g\n75.00%|0.00%|[.] f\n25.00%|0.00%|[.] main\n");
	assert_rows(profile, "-s parent --parent main --max-stack 2",
		    "75.00%|[other]\n25.00%|main\n");
	assert_rows(profile, "-s sym -g folded --max-stack 2",
		    "100.00%|[.] g\n75.00% g;f\n25.00% g;main\n");
}

RUN_TESTS(cmocka_unit_test(comms_filter_each_sample_even_without_their_key),
	  cmocka_unit_test(dsos_and_symbols_test_the_leaf), cmocka_unit_test(names_match_exactly),
	  cmocka_unit_test(pid_is_a_process_and_tid_a_thread),
	  cmocka_unit_test(cpu_shrinks_the_total),
	  cmocka_unit_test(filters_all_apply_and_shares_may_be_relative),
	  cmocka_unit_test(unresolved_samples_can_be_hidden),
	  cmocka_unit_test(a_row_at_the_percent_limit_stays),
	  cmocka_unit_test(parent_is_the_innermost_match_with_the_leaf_included),
	  cmocka_unit_test(excluding_others_leaves_the_shares),
	  cmocka_unit_test(max_stack_keeps_the_innermost_frames))
