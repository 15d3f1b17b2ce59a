/* The JSON report, as another parser reads it. */
#include "../support/render.h"

/* `expected` has ' for ". */
static void assert_entries(const struct profile *profile, const char *options, const char *expected)
{
	json_auto_t *events = render__json(profile, options);
	char *text =
		json_dumps(json_object_get(json_array_get(events, 0), "entries"), JSON_COMPACT);

	for (char *quote = text; (quote = strchr(quote, '"'));)
		*quote = '\'';
	assert_text(text, expected);
}

TEST(events_have_totals_and_a_ledger)
{
	PROFILE profile =
		INVENT({ 3, "f" }, { 1, "[incomplete] > f" }, { 7, "g", .event = "faults" });

	profile->events.at[EVENT_FIRST].ledger.counts[LEDGER_THROTTLED] = 9;

	json_auto_t *events = render__json(profile, "");
	const json_t *first = json_array_get(events, 0), *second = json_array_get(events, 1);
	const json_t *ledger = json_object_get(first, "ledger");

	assert_int_equal(json_array_size(events), 2);
	assert_string_equal(json_string_value(json_object_get(first, "name")), "cpu-clock");
	assert_int_equal(number_in(first, "samples"), 4);
	assert_int_equal(number_in(first, "period"), 40);
	assert_int_equal(number_in(ledger, "recorded"), 4);
	assert_int_equal(number_in(ledger, "complete_stacks"), 3);
	assert_int_equal(number_in(json_object_get(ledger, "lost"), "throttled"), 9);
	assert_string_equal(json_string_value(json_object_get(second, "name")), "faults");
	assert_int_equal(number_in(second, "samples"), 7);
}

TEST(keys_are_spelled_as_given_and_have_no_marks)
{
	PROFILE profile = invent__machine();

	assert_entries(
		profile, "-s sym,cpu,pid --comms db",
		"[{'keys':{'sym':'memcpy','cpu':'003','pid':'30:db'},'samples':13,'period':130},"
		"{'keys':{'sym':'copy','cpu':'000','pid':'30:db'},'samples':12,'period':120}]");
	assert_entries(profile, "--comms nobody", "[]");
}

TEST(options_add_fields)
{
	PROFILE profile = invent__machine();

	assert_entries(profile, "-s comm --comms db --show-cpu-utilization",
		       "[{'keys':{'comm':'db'},'samples':25,'period':250,"
		       "'sys':120,'usr':130,'guest_sys':0,'guest_usr':0}]");
	assert_entries(profile, "-s dso --children --percent-limit 50",
		       "[{'keys':{'dso':'app'},'samples':55,'period':550,"
		       "'children_samples':75,'children_period':750}]");
}

TEST(a_hierarchy_nests_even_where_the_limit_empties_a_level)
{
	PROFILE profile = invent__machine();

	assert_entries(profile, "-H -s comm,dso --percent-limit 20",
		       "[{'keys':{'comm':'web'},'samples':55,'period':550,'entries':["
		       "{'keys':{'dso':'app'},'samples':55,'period':550}]},"
		       "{'keys':{'comm':'db'},'samples':25,'period':250,'entries':[]},"
		       "{'keys':{'comm':'worker'},'samples':20,'period':200,'entries':["
		       "{'keys':{'dso':'libc.so'},'samples':20,'period':200}]}]");
}

TEST(chains_are_a_tree_with_even_the_smallest_branch)
{
	PROFILE profile = INVENT({ 999, "main > g > f" }, { 1, "main > f" });

	assert_entries(profile, "-s sym -g",
		       "[{'keys':{'sym':'f'},'samples':1000,'period':10000,'chains':["
		       "{'frame':'f','samples':1000,'period':10000,'chains':["
		       "{'frame':'g','samples':999,'period':9990,'chains':["
		       "{'frame':'main','samples':999,'period':9990,'chains':[]}]},"
		       "{'frame':'main','samples':1,'period':10,'chains':[]}]}]}]");
}

TEST(counts_keep_all_their_digits)
{
	PROFILE profile = INVENT({ 5000000001, "f", .period = 9007199254740993 });

	assert_entries(profile, "-s sym",
		       "[{'keys':{'sym':'f'},'samples':5000000001,'period':9007199254740993}]");
}

RUN_TESTS(cmocka_unit_test(events_have_totals_and_a_ledger),
	  cmocka_unit_test(keys_are_spelled_as_given_and_have_no_marks),
	  cmocka_unit_test(options_add_fields),
	  cmocka_unit_test(a_hierarchy_nests_even_where_the_limit_empties_a_level),
	  cmocka_unit_test(chains_are_a_tree_with_even_the_smallest_branch),
	  cmocka_unit_test(counts_keep_all_their_digits))
