/* Sort keys, hierarchies, --children and columns: exact rows from invented samples. */
#include "../support/render.h"

TEST(default_keys)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "",
		    "55.00%|web|app|[.] parse\n"
		    "20.00%|worker|libc.so|[.] memcpy\n"
		    "13.00%|db|libc.so|[.] memcpy\n"
		    "12.00%|db|[kernel.kallsyms]|[k] copy\n");
}

TEST(each_key_alone)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s pid",
		    "40.00%|10:web\n25.00%|30:db\n20.00%|11:worker\n15.00%|20:web\n");
	assert_rows(profile, "-s process", "60.00%|10:web\n25.00%|30:db\n15.00%|20:web\n");
	assert_rows(profile, "-s comm", "55.00%|web\n25.00%|db\n20.00%|worker\n");
	assert_rows(profile, "-s cmdline", "60.00%|web --port 80\n25.00%|db\n15.00%|web --check\n");
	assert_rows(profile, "-s dso", "55.00%|app\n33.00%|libc.so\n12.00%|[kernel.kallsyms]\n");
	assert_rows(profile, "-s symbol", "55.00%|[.] parse\n33.00%|[.] memcpy\n12.00%|[k] copy\n");
	assert_rows(profile, "-s parent", "88.00%|[other]\n12.00%|sys_read\n");
	assert_rows(profile, "-s cpu", "52.00%|000\n35.00%|001\n13.00%|003\n");
}

TEST(keys_combine_in_the_order_given)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s sym,process",
		    "40.00%|[.] parse|10:web\n"
		    "20.00%|[.] memcpy|10:web\n"
		    "15.00%|[.] parse|20:web\n"
		    "13.00%|[.] memcpy|30:db\n"
		    "12.00%|[k] copy|30:db\n");
	assert_rows(profile, "-s +cpu --percent-limit 20",
		    "40.00%|web|app|[.] parse|000\n"
		    "20.00%|worker|libc.so|[.] memcpy|001\n");
	assert_rows(profile, "-s comm,comm", "55.00%|web\n25.00%|db\n20.00%|worker\n");
}

TEST(shares_go_by_period_and_ties_by_name)
{
	PROFILE profile = INVENT({ 9, "often", .period = 100 }, { 1, "seldom", .period = 300 },
				 { 1, "also", .period = 100 });

	assert_rows(profile, "-s sym -n --show-total-period",
		    "60.00%|1|300|[.] seldom\n20.00%|1|100|[.] also\n20.00%|9|100|[.] often\n");
}

TEST(a_symbol_is_a_function_not_a_name_or_an_address)
{
	PROFILE profile =
		INVENT({ 3, "init#1@1" }, { 3, "init#1@2" }, { 3, "init#2" }, { 1, "lib!init#1" });

	assert_rows(profile, "-s sym", "60.00%|[.] init\n30.00%|[.] init\n10.00%|[.] init\n");
}

TEST(comm_is_of_the_time_and_pid_has_the_last_name)
{
	PROFILE profile = INVENT({ 3, "f", "before", 7 }, { 1, "f", "after", 7 });

	assert_rows(profile, "-s pid,comm", "75.00%|7:after|before\n25.00%|7:after|after\n");
}

TEST(each_event_has_its_own_total)
{
	PROFILE profile = INVENT({ 3, "f" }, { 1, "g" }, { 50, "g", .event = "page-faults" });

	assert_rows(profile, "-s sym", "75.00%|[.] f\n25.00%|[.] g\n100.00%|[.] g\n");
}

TEST(sys_and_usr_split_the_overhead)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s comm --show-cpu-utilization",
		    "55.00%|0.00%|55.00%|web\n"
		    "25.00%|12.00%|13.00%|db\n"
		    "20.00%|0.00%|20.00%|worker\n");
}

TEST(a_hierarchy_has_shares_of_the_grand_total)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-H -s dso,comm,cpu",
		    "55.00%|app||\n"
		    "55.00%||web|\n"
		    "40.00%|||000\n"
		    "15.00%|||001\n"
		    "33.00%|libc.so||\n"
		    "20.00%||worker|\n"
		    "20.00%|||001\n"
		    "13.00%||db|\n"
		    "13.00%|||003\n"
		    "12.00%|[kernel.kallsyms]||\n"
		    "12.00%||db|\n"
		    "12.00%|||000\n");
}

TEST(limits_and_filters_apply_at_each_level)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-H -s comm,cpu --percent-limit 21",
		    "55.00%|web|\n40.00%||000\n25.00%|db|\n");
	assert_rows(profile, "-H -s comm,cpu --symbols memcpy",
		    "20.00%|worker|\n20.00%||001\n13.00%|db|\n13.00%||003\n");
}

TEST(children_count_in_every_row_of_the_stack)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "--children -s sym",
		    "75.00%|0.00%|[.] main\n"
		    "60.00%|0.00%|[.] serve\n"
		    "55.00%|55.00%|[.] parse\n"
		    "33.00%|33.00%|[.] memcpy\n"
		    "25.00%|0.00%|[.] query\n"
		    "25.00%|0.00%|[.] start\n"
		    "15.00%|0.00%|[.] load\n"
		    "12.00%|12.00%|[k] copy\n"
		    "12.00%|0.00%|[k] sys_read\n");
}

TEST(children_count_once_however_deep_the_recursion)
{
	PROFILE profile = INVENT({ 6, "main > odd > even > odd@1 > even > odd" },
				 { 3, "main > odd > even" }, { 1, "[incomplete] > even > even" });

	assert_rows(profile, "--children -s sym",
		    "100.00%|40.00%|[.] even\n90.00%|60.00%|[.] odd\n90.00%|0.00%|[.] main\n");
	assert_rows(profile, "--children -H -s dso,sym",
		    "100.00%|100.00%|app|\n"
		    "100.00%|40.00%||[.] even\n"
		    "90.00%|60.00%||[.] odd\n"
		    "90.00%|0.00%||[.] main\n");
}

TEST(children_keep_the_other_keys_apart)
{
	PROFILE profile = INVENT({ 3, "main > f", "a", 1 }, { 1, "main > f", "b", 2 });

	assert_rows(profile, "--children -s comm,sym",
		    "75.00%|75.00%|a|[.] f\n75.00%|0.00%|a|[.] main\n"
		    "25.00%|25.00%|b|[.] f\n25.00%|0.00%|b|[.] main\n");
}

RUN_TESTS(cmocka_unit_test(default_keys), cmocka_unit_test(each_key_alone),
	  cmocka_unit_test(keys_combine_in_the_order_given),
	  cmocka_unit_test(shares_go_by_period_and_ties_by_name),
	  cmocka_unit_test(a_symbol_is_a_function_not_a_name_or_an_address),
	  cmocka_unit_test(comm_is_of_the_time_and_pid_has_the_last_name),
	  cmocka_unit_test(each_event_has_its_own_total),
	  cmocka_unit_test(sys_and_usr_split_the_overhead),
	  cmocka_unit_test(a_hierarchy_has_shares_of_the_grand_total),
	  cmocka_unit_test(limits_and_filters_apply_at_each_level),
	  cmocka_unit_test(children_count_in_every_row_of_the_stack),
	  cmocka_unit_test(children_count_once_however_deep_the_recursion),
	  cmocka_unit_test(children_keep_the_other_keys_apart))
