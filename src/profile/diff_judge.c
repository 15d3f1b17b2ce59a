/*
 * Which changes are significant. diff_noise.c weighs one row; this file allows for there being
 * many. A fixed chance of a false alarm is dealt out among the rows in proportion to their cost, so
 * a long tail of rows with a sample or two does not blunt the test of those that matter.
 *
 * A machine whose speed wanders scales all rows of a run alike, and with few runs that would hide
 * even a doubling. So a row has a second way to pass: if it has changed beyond doubt against the
 * rest of its own run, where the speed cancels, then fair evidence that its cost changed will do.
 */
#include <math.h>

#include "profile/diff_steps.h"

/* The chances that an unchanged pair gets a mark: on its total, and on some row, for each way. */
#define TOTAL_ALARM 0.001
#define ROW_ALARM 0.002
#define FAIR_EVIDENCE 0.05

double profile__branch_grain(const struct profile *profile, event_id event)
{
	double samples = profile->events.at[event].ledger.counts[LEDGER_RECORDED], branches = 0;

	vec__for_each(row, &profile->rows) {
		if (row->event == event && profile__is_branch(profile, row))
			branches += row->count.samples;
	}
	return fmax(branches / fmax(samples, 1), 1);
}

/*
 * The variance of a sum of periods is the sum of their squares, which a profile does not keep. But
 * the mean periods of its rows scatter as single periods do, over the root of their samples.
 */
double profile__grain(const struct profile *profile, event_id event)
{
	double samples = 0, period = 0, squares = 0, longest = 0;
	double rows = 0, means = 0, squared_means = 0, looseness = 0;

	vec__for_each(row, &profile->rows) {
		if (row->event != event || !row->count.samples || profile__is_branch(profile, row))
			continue;

		double part = 1.0 / row->count.samples, mean = row->count.period * part;
		samples += row->count.samples;
		period += row->count.period;
		squares += row->count.period * mean;
		longest = MAX(longest, mean);
		rows++;
		means += mean;
		squared_means += mean * mean;
		looseness += part;
	}
	if (period <= 0)
		return 0;

	double mean = period / samples;
	double variance = (squared_means - 2 * mean * means + rows * mean * mean) / looseness;
	return fmax(squares / period, fmin(mean + variance / mean, longest));
}

struct case_file {
	diff_row_id row;
	struct evidence cost, odds;
};

/* One side against the first. */
struct judge {
	const struct diff *diff;
	struct diff_side sides[2];
	struct trial trial;
	VEC(struct case_file) cases;
	double all_sizes, usual_change;
};

static size_t judge__run(const struct judge *judge, size_t index)
{
	size_t old_runs = judge->sides[0].runs;

	return index < old_runs ? index : judge->sides[1].first + index - old_runs;
}

static size_t judge__runs(const struct judge *judge)
{
	return judge->sides[0].runs + judge->sides[1].runs;
}

static struct evidence judge__cost(struct judge *judge, diff_row_id id)
{
	for (size_t i = 0; i < judge__runs(judge); i++)
		judge->trial.readings[i] = diff__reading(judge->diff, id, judge__run(judge, i));
	return trial__weigh(&judge->trial);
}

/* Of the row's cost over that of all the rest. */
static struct evidence judge__odds(struct judge *judge, diff_row_id id)
{
	for (size_t i = 0; i < judge__runs(judge); i++) {
		struct reading row = diff__reading(judge->diff, id, judge__run(judge, i));
		double whole = diff__reading(judge->diff, DIFF_TOTAL, judge__run(judge, i)).cost;
		double rest = whole - row.cost;

		if (rest <= 0)
			return (struct evidence){ 0 };
		/* The rest is sampled too. */
		judge->trial.readings[i] =
			(struct reading){ row.cost / rest, row.grain * whole / rest / rest };
	}
	return trial__weigh(&judge->trial);
}

struct weighted {
	double value, weight;
};

static int compare_weighted(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(((const struct weighted *)left)->value,
		       ((const struct weighted *)right)->value);
}

/* The median, by cost, of a member of the cases. */
#define TYPICAL(judge, member) judge__typical(judge, offsetof(struct case_file, member))

static double judge__typical(const struct judge *judge, size_t offset)
{
	CLEANUP(vec__free) VEC(struct weighted) values = { 0 };
	double below = 0;

	vec__for_each(file, &judge->cases)
		vec__push(&values,
			  { *(const double *)((const char *)file + offset), file->cost.size });
	vec__sort(&values, compare_weighted, NULL);
	vec__for_each(value, &values) {
		below += value->weight;
		if (below >= judge->all_sizes / 2)
			return value->value;
	}
	return 0;
}

/* Among many rows, some agree from run to run by luck. None counts as steadier than is typical. */
static void judge__compare_rows(struct judge *judge)
{
	double of_cost = TYPICAL(judge, cost.spread), of_odds = TYPICAL(judge, odds.spread);

	judge->usual_change = TYPICAL(judge, cost.change);
	vec__for_each(file, &judge->cases) {
		file->cost.spread = fmax(file->cost.spread, of_cost);
		file->odds.spread = fmax(file->odds.spread, of_odds);
	}
}

/*
 * The chance of a row's change against the rest of its run. Its odds also change when another row
 * does, so it must have moved more than the rest, and only its lead over the usual row counts.
 */
static double judge__chance_of_odds(const struct judge *judge, const struct case_file *file)
{
	struct evidence odds = file->odds;
	double own = file->cost.change;

	if (fabs(own) <= 2 * fabs(own - odds.change))
		return 1;
	if (file->cost.size < judge->all_sizes / 2) {
		double part = CLAMP((own - judge->usual_change) / odds.change, 0, 1);

		odds.change *= part;
		odds.score *= part;
	}
	return trial__chance(&judge->trial, &odds);
}

static bool judge__convicts(const struct judge *judge, const struct case_file *file, double alarm)
{
	double chance = trial__chance(&judge->trial, &file->cost);

	return chance < alarm ||
	       (chance < FAIR_EVIDENCE && judge__chance_of_odds(judge, file) < alarm);
}

static void diff__judge_side(struct diff *diff, size_t side, struct reading *readings)
{
	struct judge judge = { diff, { diff->sides.at[0], diff->sides.at[side] } };
	double comparisons = diff->sides.len - 1;
	bool repeated = judge__runs(&judge) > 2;

	judge.trial = (struct trial){ readings, { judge.sides[0].runs, judge.sides[1].runs } };

	struct evidence total = judge__cost(&judge, DIFF_TOTAL);
	diff__cell(diff, DIFF_TOTAL, side)->significant =
		trial__chance(&judge.trial, &total) < TOTAL_ALARM / comparisons;

	for (diff_row_id id = DIFF_TOTAL; id < diff->rows.len; id++) {
		struct case_file file = { .row = id, .cost = judge__cost(&judge, id) };

		if (!diff__is_line(diff, id) || file.cost.size <= 0)
			continue;
		if (repeated)
			file.odds = judge__odds(&judge, id);
		judge.all_sizes += file.cost.size;
		vec__push(&judge.cases, file);
	}
	if (repeated)
		judge__compare_rows(&judge);
	vec__for_each(file, &judge.cases)
		diff__cell(diff, file->row, side)->significant = judge__convicts(
			&judge, file, ROW_ALARM / comparisons * file->cost.size / judge.all_sizes);
	vec__free(&judge.cases);
}

void diff__judge(struct diff *diff)
{
	OWNED(free) struct reading *readings = alloc__zeroed(diff->runs.len, sizeof(*readings));

	for (size_t side = 1; side < diff->sides.len; side++)
		diff__judge_side(diff, side, readings);
}
