/* What pairs with what in a diff, and its exact rows, from invented samples. */
#include "../support/render.h"
#include "base/clock.h"
#include "base/parse.h"
#include "ui/text/diff_json.h"
#include "ui/text/diff_table.h"

#define MAX_RUNS 4
#define RUNS CLEANUP(runs__free) run_vec

struct call {
	const char *sort;
	struct view view;
	struct diff_choice choice;
	struct diff_columns columns;
	bool json, by_old_cost;
};

static void add_run(run_vec *runs, u32 side, struct profile *profile)
{
	profile->whole_run = !profile->duration;
	profile->duration = profile->duration ?: SECOND;
	vec__push(runs, { .name = alloc__string("file"), .profile = profile, .side = side });
}

static run_vec pair(struct profile *old, struct profile *new)
{
	run_vec runs = { 0 };

	add_run(&runs, 0, old);
	add_run(&runs, 1, new);
	return runs;
}

/* Makes each sample a millisecond. */
static struct profile *in_ms(struct profile *profile)
{
	vec__for_each(row, &profile->rows)
		row->count.period = row->count.samples * MILLISECOND;
	return profile;
}
#define RUN(...) in_ms(INVENT(__VA_ARGS__))

static struct profile *built(const char *build_id, struct profile *profile)
{
	vec__for_each(binary, &profile->binaries)
		binary->build_id = profile__string(profile, build_id);
	return profile;
}

static struct profile *timed(u64 seconds, struct profile *profile)
{
	profile->duration = seconds * SECOND;
	return profile;
}

static void free_filter(struct view *view)
{
	filter__free(&view->filter);
}

static char *print_diff(run_vec *runs, struct call call)
{
	CLEANUP(diffs__free) diff_vec diffs = { 0 };
	CLEANUP(free_filter) struct view view = call.view;
	event_id events[MAX_RUNS];

	assert_ok(sort_order__add(&view.order, call.sort ?: "symbol"));
	runs__align_names(runs, &view);

	assert_null(runs__match_event(runs, EVENT_FIRST, events));
	call.choice.order = call.by_old_cost ? 0 : call.choice.order ?: 1;
	vec__push(&diffs, diff__new(runs, events, &view, call.choice));
	if (call.json)
		return WRITTEN(out, diff_json__print(out, &diffs));
	return WRITTEN(out,
		       diff_table__print((struct pen){ .out = out, .width = TEXT_UNLIMITED },
					 diffs.at[0], call.columns,
					 &(struct table_style){ .separator = "|", .bare = true }));
}
#define assert_diff(runs, rows, ...) \
	assert_text(print_diff(&(runs), (struct call){ __VA_ARGS__ }), rows)

static run_vec usual_pair(void)
{
	return pair(
		RUN({ 600, "main > parse" }, { 300, "main > lib!copy" }, { 100, "main > old" }),
		RUN({ 300, "main > parse" }, { 310, "main > lib!copy" }, { 5, "main > fresh" }));
}

TEST(cost_is_compared_and_not_share)
{
	RUNS runs = usual_pair();

	assert_diff(runs,
		    "600.0|300.0|-300.0|-50.0%|*|app|[.] parse\n"
		    "100.0|0.0|-100.0|-100.0%|vanished *|app|[.] old\n"
		    "300.0|310.0|+10.0|+3.3%||lib|[.] copy\n"
		    "0.0|5.0|+5.0||new|app|[.] fresh\n",
		    .sort = "dso,symbol");
}

TEST(hierarchy_and_children)
{
	RUNS runs = usual_pair();

	assert_diff(runs,
		    "700.0|305.0|-395.0|-56.4%|-1|*|app|\n"
		    "600.0|300.0|-300.0|-50.0%|0|*||[.] parse\n"
		    "100.0|0.0|-100.0|-100.0%||vanished *||[.] old\n"
		    "300.0|310.0|+10.0|+3.3%|+1||lib|\n"
		    "300.0|310.0|+10.0|+3.3%|0|||[.] copy\n",
		    .sort = "dso,symbol", .view = { .hierarchy = true, .row_limit = 1 },
		    .columns.displacement = true);
	assert_diff(runs,
		    "1000.0|615.0|-385.0|-38.5%|*|[.] main\n"
		    "600.0|300.0|-300.0|-50.0%|*|[.] parse\n"
		    "300.0|310.0|+10.0|+3.3%||[.] copy\n",
		    .view = { .children = true, .row_limit = 48 });
}

TEST(the_methods_of_perf)
{
	RUNS runs = usual_pair();

	assert_diff(runs,
		    "30.00%|+20.41%||[.] copy\n|+0.81%|new|[.] fresh\n"
		    "60.00%|-11.22%|*|[.] parse\n10.00%||vanished *|[.] old\n",
		    .choice.method = DIFF_DELTA);
	assert_diff(runs, "30.00%|+20.41%||[.] copy\n60.00%|-11.22%|*|[.] parse\n",
		    .choice = { DIFF_DELTA_ABS, .paired_only = true });
	assert_diff(runs,
		    "60.00%|0.500000|*|[.] parse\n30.00%|1.033333||[.] copy\n"
		    "10.00%||vanished *|[.] old\n|N/A|new|[.] fresh\n",
		    .choice.method = DIFF_RATIO, .by_old_cost = true);
	assert_diff(runs,
		    "30.00%|330000000|(310000000 * 3) - (300000000 * 2)||[.] copy\n"
		    "60.00%|-300000000|(300000000 * 3) - (600000000 * 2)|*|[.] parse\n",
		    .choice = { DIFF_WDIFF, { 2, 3 }, .paired_only = true },
		    .columns.formula = true);
}

TEST(every_further_side_is_compared_with_the_first)
{
	RUNS runs = pair(RUN({ 100, "a" }, { 100, "b" }), RUN({ 300, "a" }, { 100, "b" }));

	add_run(&runs, 2, RUN({ 100, "a" }, { 400, "b" }));
	assert_diff(runs,
		    "100.0|100.0|+0.0|+0.0%||400.0|+300.0|+300.0%|*|[.] b\n"
		    "100.0|300.0|+200.0|+200.0%|*|100.0|+0.0|+0.0%||[.] a\n",
		    .choice.order = 2);
}

TEST(a_side_costs_the_mean_of_its_runs)
{
	RUNS runs = { 0 };

	add_run(&runs, 0, timed(1, RUN({ 100, "a" })));
	add_run(&runs, 0, timed(4, RUN({ 440, "a" })));
	add_run(&runs, 1, timed(10, RUN({ 1050, "a" })));
	assert_diff(runs, "105.0|270|105.0|+0.0|+0.0%|1050||[.] a\n", .columns.samples = true);
}

TEST(main_executables_pair_under_the_old_name)
{
	RUNS runs =
		pair(RUN({ 200, "old-program-of-ours!f", "old-program-of-" },
			 { 100, "old-program-of-ours!old-program-of-ours+0x10", "old-program-of-" },
			 { 1, "sh!main", "sh" }),
		     RUN({ 200, "new!f", "new" }, { 100, "new!new+0x10", "new" },
			 { 1, "sh!main", "sh" }));
	struct filter filter = { 0 };

	assert_ok(parse__list("new", &filter.dsos));
	assert_ok(parse__list("new", &filter.comms));
	assert_diff(runs,
		    "200.0|200.0|+0.0|+0.0%||old-program-of-|old-program-of-ours|[.] f\n"
		    "100.0|100.0|+0.0|+0.0%||old-program-of-|old-program-of-ours|[.] "
		    "old-program-of-ours+0x10\n",
		    .sort = "comm,dso,symbol", .view.filter = filter);
}

TEST(the_main_executable_may_have_no_sample_of_its_own)
{
	RUNS runs = pair(RUN({ 200, "a!main > libc.so.6!f" }, { 1, "sh!main" }),
			 RUN({ 200, "b!main > libc.so.6!f" }, { 1, "sh!main" }));

	assert_diff(runs, "200.0|200.0|+0.0|+0.0%||a\n200.0|200.0|+0.0|+0.0%||libc.so.6\n",
		    .sort = "dso", .view = { .children = true, .row_limit = 10 });
}

TEST(other_programs_do_not_pair)
{
	RUNS both = pair(RUN({ 300, "a!f" }, { 100, "b!f" }), RUN({ 400, "b!f" }));
	RUNS machine = pair(timed(1, RUN({ 100, "a!f" }, { 90, "c!f" }, { 90, "d!f" })),
			    timed(1, RUN({ 100, "b!f" }, { 90, "c!f" }, { 90, "d!f" })));

	assert_diff(both, "300.0|0.0|-300.0|-100.0%|vanished *|a\n100.0|400.0|+300.0|+300.0%|*|b\n",
		    .sort = "dso");
	assert_diff(machine, "100.0|0.0|-100.0|-100.0%|vanished *|a\n0.0|100.0|+100.0||new *|b\n",
		    .sort = "dso", .view.row_limit = 35);
}

TEST(addresses_pair_only_while_the_layout_holds)
{
	RUNS alike = pair(built("1", RUN({ 100, "app+0x10" }, { 200, "app+0x20" })),
			  built("2", RUN({ 100, "app+0x10" }, { 400, "app+0x20" })));
	RUNS moved = pair(built("1", RUN({ 100, "app+0x10" }, { 200, "app+0x10 > app+0x20" })),
			  built("2", RUN({ 100, "app+0x20" }, { 200, "app+0x20 > app+0x30" })));
	RUNS same =
		pair(built("1", RUN({ 100, "app+0x10" })), built("1", RUN({ 100, "app+0x20" })));

	assert_diff(alike, "200.0|400.0|+200.0|+100.0%|*|[.] app+0x20\n"
			   "100.0|100.0|+0.0|+0.0%||[.] app+0x10\n");
	assert_diff(moved, "300.0|300.0|+0.0|+0.0%||[.] app+0x?\n", .view.children = true);
	assert_diff(same, "100.0|0.0|-100.0|-100.0%|vanished *|[.] app+0x10\n"
			  "0.0|100.0|+100.0||new *|[.] app+0x20\n");
}

TEST(functions_of_one_name_are_one_row)
{
	RUNS runs = pair(RUN({ 100, "f#1" }, { 100, "f#1 > f#2" }, { 50, "kernel!f" }),
			 RUN({ 200, "f#3" }, { 50, "kernel!f" }));

	assert_diff(runs, "200.0|200.0|+0.0|+0.0%||[.] f\n50.0|50.0|+0.0|+0.0%||[k] f\n",
		    .view.children = true);
}

static struct profile *of_events(const char *first, const char *second)
{
	return INVENT({ 1, "f", .event = first }, { 1, "f", .event = second });
}

/* The new event that answers to the first old one, or -1. */
static int match(struct profile *old, struct profile *new)
{
	RUNS runs = pair(old, new);
	event_id events[2];

	return runs__match_event(&runs, EVENT_FIRST, events) ? -1 : (int)events[1];
}

TEST(events_pair_by_what_they_count)
{
	assert_int_equal(match(of_events("cycles", "cs"), of_events("cs", "cycles")), 1);
	assert_int_equal(match(of_events("cycles", "cs"), of_events("cs", "cpu-cycles:ppp")), 1);
	assert_int_equal(match(of_events("cpu-clock", "cs"), of_events("task-clock:P", "x")), 0);
	assert_int_equal(match(of_events("cs/period=5/u", "x"), of_events("x", "cs/freq=9/")), 1);
	assert_int_equal(match(of_events("cycles:u", "cycles:k"), of_events("cs", "cycles")), -1);
	assert_int_equal(match(of_events("cycles", "cs"), of_events("cycles:u", "cycles:k")), -1);
	assert_int_equal(match(of_events("irq:entry", "x"), of_events("irq:exit", "x")), -1);
}

/* On each side, the entries under one sum to it. */
static void assert_sums(const json_t *entry)
{
	const json_t *entries = json_object_get(entry, "entries"), *child;
	size_t index;

	for (size_t side = 0; entries && side < 2; side++) {
		json_int_t sum = 0;

		json_array_foreach(entries, index, child) sum +=
			json_integer_value(json_array_get(json_object_get(child, "period"), side));
		assert_int_equal(sum, json_integer_value(json_array_get(
					      json_object_get(entry, "period"), side)));
	}
}

TEST(json_of_random_profiles_sums_at_every_level)
{
	for (u64 seed = 0; seed < 50; seed++) {
		RUNS runs = pair(invent__random(seed * 100, seed + 1),
				 invent__random(seed * 100 + 5, 30));
		OWNED(free)
		char *text = print_diff(&runs, (struct call){ .sort = "comm,dso,symbol",
							      .view.hierarchy = seed % 2,
							      .json = true });
		json_auto_t *json = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
		CLEANUP(vec__free) VEC(const json_t *) pending = { 0 };

		assert_non_null(json);
		vec__push(&pending, json_array_get(json_object_get(json, "events"), 0));
		for (size_t i = 0; i < pending.len; i++) {
			const json_t *entries = json_object_get(pending.at[i], "entries");

			assert_sums(pending.at[i]);
			for (size_t j = 0; j < json_array_size(entries); j++)
				vec__push(&pending, json_array_get(entries, j));
		}
		assert_true(pending.len > 5);
	}
}

RUN_TESTS(cmocka_unit_test(cost_is_compared_and_not_share),
	  cmocka_unit_test(hierarchy_and_children), cmocka_unit_test(the_methods_of_perf),
	  cmocka_unit_test(every_further_side_is_compared_with_the_first),
	  cmocka_unit_test(a_side_costs_the_mean_of_its_runs),
	  cmocka_unit_test(main_executables_pair_under_the_old_name),
	  cmocka_unit_test(the_main_executable_may_have_no_sample_of_its_own),
	  cmocka_unit_test(other_programs_do_not_pair),
	  cmocka_unit_test(addresses_pair_only_while_the_layout_holds),
	  cmocka_unit_test(functions_of_one_name_are_one_row),
	  cmocka_unit_test(events_pair_by_what_they_count),
	  cmocka_unit_test(json_of_random_profiles_sums_at_every_level))
