/* Neighbours, --through, --fields, --header, times, lines, and the fields of samples. */
#include <linux/perf_event.h>

#include "../support/render.h"
#include "base/clock.h"
#include "formats/recorder.h"
#include "formats/recording.h"
#include "ui/text/hist_table.h"

#define START (1000 * SECOND)

/* A profile must show the same once it has been saved and read. */
static struct profile *saved_and_read(const struct profile *profile)
{
	OWNED(free) char *bytes = NULL;
	size_t size;
	FILE *out = open_memstream(&bytes, &size);
	struct recorder *recorder = recorder__new(out);
	struct profile *read = profile__new();

	recorder__append(recorder, profile);
	recorder__end(recorder);
	recorder__free(recorder);
	fclose(out);

	struct intake in = intake__over(bytes, size);
	assert_ok(recording__read(&in, read,
				  &(struct input_wishes){ .stacks = true, .time_step = 1 },
				  &(struct damage){ 0 }));
	return read;
}

static void assert_saved_rows(const struct profile *profile, const char *options, const char *rows)
{
	PROFILE read = saved_and_read(profile);

	assert_rows(profile, options, rows);
	assert_rows(read, options, rows);
}

TEST(through_keeps_the_stacks_that_hold_a_match)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s sym --through ^serve$", "40.00%|[.] parse\n20.00%|[.] memcpy\n");
	assert_rows(profile, "-s comm --through memcpy|sys_ --percentage relative",
		    "55.56%|db\n44.44%|worker\n");
	assert_rows(profile, "-s comm --through main --max-stack 2", "");
	assert_text(render__folded(profile, "--through load"), "web;main;load;parse 15\n");
}

TEST(callers_and_callees_are_rows)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-s sym --callers parse", "40.00%|[.] serve\n15.00%|[.] load\n");
	assert_rows(profile, "-s dso,sym --callees query",
		    "13.00%|libc.so|[.] memcpy\n12.00%|[kernel.kallsyms]|[k] sys_read\n");
	assert_rows(profile, "-s sym --callers parse --children",
		    "55.00%|0.00%|[.] main\n40.00%|40.00%|[.] serve\n15.00%|15.00%|[.] load\n");
}

TEST(neighbours_count_once_and_own_samples_are_a_callee)
{
	PROFILE profile =
		INVENT({ 50, "main > f" }, { 30, "main > f > g > f > g" }, { 20, "main > h" });

	assert_rows(profile, "-s sym --callees f", "50.00%|[.] f\n30.00%|[.] g\n");
	assert_rows(profile, "-s sym --callers f", "80.00%|[.] main\n30.00%|[.] g\n");
}

TEST(fields_choose_the_columns_and_their_order)
{
	PROFILE profile = invent__machine();

	assert_rows(profile, "-F sample,comm,overhead",
		    "55|web|55.00%\n25|db|25.00%\n20|worker|20.00%\n");
	assert_rows(profile, "-s comm -F +period",
		    "55.00%|550|web\n25.00%|250|db\n20.00%|200|worker\n");
	assert_rows(profile, "-s comm,overhead -F sample", "25|db\n55|web\n20|worker\n");
	assert_rows(profile, "-F overhead_children,sym --percent-limit 60",
		    "75.00%|[.] main\n60.00%|[.] serve\n");
}

TEST(the_header_has_the_facts_of_a_recording)
{
	PROFILE profile = invent__machine();

	profile__add_date(profile, 86400 * SECOND);
	profile__add_fact(profile, "cmdline", "run\033[2J");
	profile->duration = SECOND / 2;

	PROFILE read = saved_and_read(profile);
	assert_text(
		WRITTEN(out, hist_table__print_facts((struct pen){ out, TEXT_UNLIMITED }, read)),
		"# captured on : 1970-01-02 00:00:00 UTC\n# cmdline : run\\x1b[2J\n"
		"# event : cpu-clock, 100 samples\n# duration : 0.500 s\n#\n");
}

/* Four drains of a second, none quite on time, with 10, 20, 30 and 40 samples. */
static struct profile *four_seconds(void)
{
	const u64 edges[] = { 0, 1003, 1998, 3001, 4000 };
	struct profile *profile = INVENT({ 10, "a" }, { 20, "b" }, { 30, "c" }, { 40, "d" });

	for (size_t i = 0; i < profile->rows.len; i++)
		profile->rows.at[i].slot = table__intern(
			&profile->slots, { .start = START + edges[i] * MILLISECOND,
					   .length = (edges[i + 1] - edges[i]) * MILLISECOND });
	profile->start = START;
	profile->duration = 4 * SECOND;
	return profile;
}

TEST(time_counts_from_the_start_of_a_recording)
{
	PROFILE profile = four_seconds();

	assert_saved_rows(profile, "-s time,overhead",
			  "10.00%|0.000000\n20.00%|1.000000\n30.00%|2.000000\n40.00%|3.000000\n");
	assert_saved_rows(profile, "-s time --time-quantum 2s",
			  "70.00%|2.000000\n30.00%|0.000000\n");
}

TEST(a_range_of_time_shrinks_the_total)
{
	PROFILE profile = four_seconds();

	assert_saved_rows(profile, "-s sym --time 1,3", "60.00%|[.] c\n40.00%|[.] b\n");
	assert_saved_rows(profile, "-s sym --time 25%-75%", "60.00%|[.] c\n40.00%|[.] b\n");
	assert_saved_rows(profile, "-s sym --time ,1", "100.00%|[.] a\n");
	assert_saved_rows(profile, "-s sym --time 3,", "100.00%|[.] d\n");
	assert_saved_rows(profile, "-s sym --time 25%/1,25%/4", "80.00%|[.] d\n20.00%|[.] a\n");
	assert_saved_rows(profile, "-s sym --time 9,10", "");

	json_auto_t *events = render__json(profile, "--time 1,3");
	assert_int_equal(number_in(json_array_get(events, 0), "duration_ns"), 1998 * MILLISECOND);
}

TEST(ranges_that_make_no_sense_are_refused)
{
	static const char *const texts[] = { "",      "soon",	"1,2,x", "101%",
					     "10%/0", "10%/11", "10%-",	 "-1,2" };
	CLEANUP(vec__free) time_range_vec ranges = { 0 };

	array__for_each(text, texts)
		assert_fails(time_ranges__parse(&ranges, *text), "is not FROM,TO");
	assert_fails(time_ranges__parse(&ranges, "2,1"), "ends before it starts");
	assert_fails(time_ranges__parse(&ranges, "50%-10%"), "ends before it starts");
}

TEST(lines_are_the_innermost)
{
	PROFILE profile = INVENT({ 60, "main > host@4" }, { 40, "main > bare@7" });
	frame_id host = profile->stacks.at[profile->rows.at[0].stack].frame;
	const struct frame outer = profile->frames.at[host];
	frame_id inner = profile__inlined_frame(profile, outer.binary, outer.offset, 1);

	profile->frames.at[inner].symbol =
		profile__symbol(profile, outer.binary, profile__string(profile, "guest"),
				SYMBOL_INLINED_START, false);
	profile__set_line(profile, host, profile__string(profile, "/src/host.c"), 12);
	profile__set_line(profile, inner, profile__string(profile, "/src/guest.h"), 3);
	assert_saved_rows(
		profile, "-s sym,inlined,srcfile,srcline",
		"60.00%|[.] host|guest|guest.h|guest.h:3\n40.00%|[.] bare|bare||bare+7\n");
}

static void give_detail(struct profile *profile, size_t row, struct detail detail)
{
	profile->rows.at[row].detail = table__intern(&profile->details, detail);
}

TEST(transactions_weights_and_traces)
{
	const u64 retry = PERF_TXN_TRANSACTION | PERF_TXN_SYNC | PERF_TXN_RETRY;
	PROFILE profile = INVENT({ 50, "a" }, { 30, "b" }, { 20, "c" });

	profile->events.at[0].fields = SAMPLE_TRANSACTION | SAMPLE_WEIGHT | SAMPLE_TRACE;
	give_detail(profile, 0,
		    (struct detail){ .transaction = retry | 0x2aULL << 32, .weight = 7 });
	give_detail(profile, 1,
		    (struct detail){ .transaction = PERF_TXN_TRANSACTION | 0xfeULL << 32,
				     .weight = 7,
				     .trace = profile__string(profile, "fd=3") });
	assert_saved_rows(
		profile, "-s transaction,sym",
		"50.00%|TX SYNC RETRY :2a|[.] a\n30.00%|TX NEITHER :fe|[.] b\n20.00%||[.] c\n");
	assert_saved_rows(profile, "-s local_weight,weight", "80.00%|7|560\n20.00%|0|0\n");
	assert_saved_rows(profile, "-s trace,comm", "70.00%||app\n30.00%|fd=3|app\n");
}

TEST(branches_count_in_place_of_their_samples)
{
	PROFILE profile = INVENT({ 1, "a" }, { 1, "lib!b" });
	const struct row sample = profile->rows.at[0];
	frame_id a = profile->stacks.at[sample.stack].frame;
	frame_id b = profile->stacks.at[profile->rows.at[1].stack].frame;

	profile->events.at[0].fields = SAMPLE_BRANCHES;
	profile__add_branch(profile, sample, a, b, BRANCH_PREDICTED | BRANCH_IN_TRANSACTION, 6);
	profile__add_branch(profile, sample, a, b, BRANCH_MISPREDICTED | BRANCH_ABORT, 3);
	profile__add_branch(profile, sample, b, a, 0, 1);
	assert_saved_rows(profile, "", "90.00%|app|app|[.] a|[.] b\n10.00%|app|lib|[.] b|[.] a\n");
	assert_saved_rows(profile, "-n -s dso_to,mispredict,abort,in_tx",
			  "60.00%|6|lib|N|.|T\n30.00%|3|lib|Y|A|.\n10.00%|1|app|N/A|.|.\n");
	assert_saved_rows(profile, "-n -s dso --no-branch-stack", "50.00%|1|app\n50.00%|1|lib\n");
}

RUN_TESTS(cmocka_unit_test(through_keeps_the_stacks_that_hold_a_match),
	  cmocka_unit_test(callers_and_callees_are_rows),
	  cmocka_unit_test(neighbours_count_once_and_own_samples_are_a_callee),
	  cmocka_unit_test(fields_choose_the_columns_and_their_order),
	  cmocka_unit_test(the_header_has_the_facts_of_a_recording),
	  cmocka_unit_test(time_counts_from_the_start_of_a_recording),
	  cmocka_unit_test(a_range_of_time_shrinks_the_total),
	  cmocka_unit_test(ranges_that_make_no_sense_are_refused),
	  cmocka_unit_test(lines_are_the_innermost),
	  cmocka_unit_test(transactions_weights_and_traces),
	  cmocka_unit_test(branches_count_in_place_of_their_samples))
