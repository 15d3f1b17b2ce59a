/* Call chains as text, in each style and order. */
#include "../support/render.h"

/* The row `leaf` has half of all samples, so that its graph and its fractal differ. */
static struct profile *invent_calls(void)
{
	return INVENT({ 20, "main > left > mid > leaf" }, { 10, "main > left@1 > mid > leaf@2" },
		      { 15, "main > right > mid > leaf" }, { 5, "main > leaf" },
		      { 50, "main > idle" });
}

#define assert_leaf_chains(options, expected)                                                  \
	do {                                                                                   \
		PROFILE profile = invent_calls();                                              \
		assert_rows(profile, "-s sym -S leaf " options, "50.00%|[.] leaf\n" expected); \
	} while (0)

TEST(graph_from_the_callee)
{
	assert_leaf_chains("--callchain", "            |\n"
					  "            ---leaf\n"
					  "               |\n"
					  "               |--45.00%--mid\n"
					  "               |          |\n"
					  "               |          |--30.00%--left\n"
					  "               |          |          main\n"
					  "               |          |\n"
					  "               |           --15.00%--right\n"
					  "               |                     main\n"
					  "               |\n"
					  "                --5.00%--main\n"
					  "\n");
}

TEST(graph_from_the_caller)
{
	assert_leaf_chains("-g graph,caller", "            |\n"
					      "            ---main\n"
					      "               |\n"
					      "               |--30.00%--left\n"
					      "               |          mid\n"
					      "               |          leaf\n"
					      "               |\n"
					      "               |--15.00%--right\n"
					      "               |          mid\n"
					      "               |          leaf\n"
					      "               |\n"
					      "                --5.00%--leaf\n"
					      "\n");
}

TEST(fractal_from_the_callee)
{
	assert_leaf_chains("-g fractal", "            |\n"
					 "            ---leaf\n"
					 "               |\n"
					 "               |--90.00%--mid\n"
					 "               |          |\n"
					 "               |          |--66.67%--left\n"
					 "               |          |          main\n"
					 "               |          |\n"
					 "               |           --33.33%--right\n"
					 "               |                     main\n"
					 "               |\n"
					 "                --10.00%--main\n"
					 "\n");
}

TEST(fractal_from_the_caller_has_its_limit_in_shares_of_the_parent)
{
	assert_leaf_chains("-g fractal,20,caller", "            |\n"
						   "            ---main\n"
						   "               |\n"
						   "               |--60.00%--left\n"
						   "               |          mid\n"
						   "               |          leaf\n"
						   "               |\n"
						   "                --30.00%--right\n"
						   "                          mid\n"
						   "                          leaf\n"
						   "\n");
}

TEST(flat_in_both_orders)
{
	assert_leaf_chains("-g flat,10", "           30.00%\n"
					 "                leaf\n"
					 "                mid\n"
					 "                left\n"
					 "                main\n"
					 "\n"
					 "           15.00%\n"
					 "                leaf\n"
					 "                mid\n"
					 "                right\n"
					 "                main\n"
					 "\n");
	assert_leaf_chains("-g flat,20,caller", "           30.00%\n"
						"                main\n"
						"                left\n"
						"                mid\n"
						"                leaf\n"
						"\n");
}

TEST(folded_in_both_orders)
{
	assert_leaf_chains(
		"-g folded",
		"30.00% leaf;mid;left;main\n15.00% leaf;mid;right;main\n5.00% leaf;main\n");
	assert_leaf_chains(
		"-g folded,caller",
		"30.00% main;left;mid;leaf\n15.00% main;right;mid;leaf\n5.00% main;leaf\n");
	assert_leaf_chains("-g folded,20 -G", "30.00% main;left;mid;leaf\n");
}

TEST(branches_under_half_a_percent_are_hidden)
{
	PROFILE profile = INVENT({ 991, "a > f" }, { 5, "b > f" }, { 4, "c > f" });

	assert_rows(profile, "-s sym -g folded", "100.00%|[.] f\n99.10% f;a\n0.50% f;b\n");
	assert_rows(profile, "-s sym -g folded,0",
		    "100.00%|[.] f\n99.10% f;a\n0.50% f;b\n0.40% f;c\n");
}

TEST(with_children_a_caller_shows_what_it_calls)
{
	PROFILE profile = INVENT({ 3, "main > f > g" }, { 1, "main > f > h" });

	assert_rows(profile, "-s sym --children -g folded --percent-limit 80",
		    "100.00%|0.00%|[.] f\n75.00% f;g\n25.00% f;h\n"
		    "100.00%|0.00%|[.] main\n75.00% main;f;g\n25.00% main;f;h\n");
	assert_rows(profile, "-s sym --children -g folded,callee --percent-limit 80",
		    "100.00%|0.00%|[.] f\n100.00% f;main\n100.00%|0.00%|[.] main\n100.00% main\n");
}

TEST(a_hierarchy_merges_chains_under_its_leaves)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-H -s dso,sym -g folded --percent-limit 30",
		    "55.00%|app|\n"
		    "55.00%||[.] parse\n"
		    "40.00% parse;serve;main\n"
		    "15.00% parse;load;main\n"
		    "33.00%|libc.so|\n"
		    "33.00%||[.] memcpy\n"
		    "20.00% memcpy;serve;main\n"
		    "13.00% memcpy;query;start\n");
}

RUN_TESTS(cmocka_unit_test(graph_from_the_callee), cmocka_unit_test(graph_from_the_caller),
	  cmocka_unit_test(fractal_from_the_callee),
	  cmocka_unit_test(fractal_from_the_caller_has_its_limit_in_shares_of_the_parent),
	  cmocka_unit_test(flat_in_both_orders), cmocka_unit_test(folded_in_both_orders),
	  cmocka_unit_test(branches_under_half_a_percent_are_hidden),
	  cmocka_unit_test(with_children_a_caller_shows_what_it_calls),
	  cmocka_unit_test(a_hierarchy_merges_chains_under_its_leaves))
