#include "profile/diff.h"

#include <math.h>

#include "base/clock.h"
#include "profile/diff_steps.h"
#include "profile/event_kind.h"
#include "profile/hist.h"

static bool diff__counts_branches(const struct diff *diff, const struct run *input, event_id event)
{
	return filter__counts_branches(&diff->view->filter, &input->profile->events.at[event]);
}

static void diff__choose_units(struct diff *diff)
{
	bool timed = false, clocked = true;

	diff->unit = event_counts_time(diff->event) ? DIFF_NANOSECONDS : DIFF_EVENTS;
	vec__for_each(input, diff->inputs) {
		const struct diff_run *run = &diff->runs.at[input - diff->inputs->at];

		if (input->folded || diff__counts_branches(diff, input, run->event))
			diff->unit = DIFF_SAMPLES;
		timed |= !input->profile->whole_run;
		clocked &= run->duration > 0;
	}
	diff->per_second = timed && clocked;
}

static diff_row_id diff__row_for(struct diff *diff, const struct hist *hist, entry_id id,
				 diff_row_id parent)
{
	const struct entry *entry = &hist->entries.at[id];
	const struct sort_key *key = diff->view->order.levels[entry->level].key;
	const char *mark = key->mark ? key->mark(hist->profile, entry->value) : "";
	struct key_buffer buffer;
	/* Not hist__text: a sum over a row's samples would never pair. */
	const char *text = key->text(hist->profile, entry->value, &buffer);

	return table__intern(&diff->rows, { .parent = parent,
					    .level = entry->level,
					    .text = strings__intern(&diff->texts, text),
					    .mark = strings__intern(&diff->texts, mark) });
}

static void diff__add_run(struct diff *diff, const struct run *input, event_id event)
{
	struct view view = run__view(input, diff->view);
	OWNED(hist__free) struct hist *hist = hist__new(input->profile, &view, event);
	OWNED(free) diff_row_id *rows = alloc__zeroed(hist->entries.len, sizeof(*rows));
	struct diff_run run = { .event = event, .duration = hist->duration };

	vec__push(&run.counts, { hist->whole, hist->whole });
	for (entry_id id = ENTRY_ROOT + 1; id < hist->entries.len; id++) {
		const struct entry *entry = &hist->entries.at[id];

		rows[id] = diff__row_for(diff, hist, id, rows[entry->parent]);
		vec__extend_to(&run.counts, diff->rows.len);
		count__add(&run.counts.at[rows[id]].self, entry->self);
		count__add(&run.counts.at[rows[id]].total, entry->total);
	}
	if (input->side == diff->sides.len)
		vec__push(&diff->sides, { .first = diff->runs.len });
	vec__last(&diff->sides).runs++;
	vec__push(&diff->runs, run);
}

/* Gives every run every row, and a grain, in the diff's unit. */
static void diff__even_out(struct diff *diff)
{
	double coarsest = 1;

	vec__for_each(run, &diff->runs) {
		const struct run *input = &diff->inputs->at[run - diff->runs.at];

		vec__extend_to(&run->counts, diff->rows.len);
		if (diff__counts_branches(diff, input, run->event))
			run->grain = profile__branch_grain(input->profile, run->event);
		else if (diff->unit != DIFF_SAMPLES)
			run->grain = profile__grain(input->profile, run->event);
		coarsest = fmax(coarsest, run->grain);
		vec__for_each(counts, &run->counts) {
			if (diff->unit != DIFF_SAMPLES)
				break;
			counts->self.period = counts->self.samples;
			counts->total.period = counts->total.samples;
		}
	}
	/* A run without samples does not say how densely it was sampled. */
	vec__for_each(run, &diff->runs)
		run->grain = run->grain > 0 ? run->grain : coarsest;
}

struct reading diff__reading(const struct diff *diff, diff_row_id id, size_t run)
{
	const struct diff_run *of = &diff->runs.at[run];
	struct count count = of->counts.at[id].total;
	double scale = diff->per_second ? (double)SECOND / of->duration : 1;
	double own_grain = count.samples ? (double)count.period / count.samples : 0;

	return (struct reading){ count.period * scale, fmax(of->grain, own_grain) * scale };
}

static void diff__fill_cells(struct diff *diff)
{
	diff->cells = alloc__zeroed(diff->rows.len * diff->sides.len, sizeof(*diff->cells));
	for (size_t run = 0; run < diff->runs.len; run++) {
		u32 side = diff->inputs->at[run].side;

		for (diff_row_id id = DIFF_TOTAL; id < diff->rows.len; id++) {
			struct diff_cell *cell = diff__cell(diff, id, side);

			count__add(&cell->self, diff->runs.at[run].counts.at[id].self);
			count__add(&cell->total, diff->runs.at[run].counts.at[id].total);
			cell->cost += diff__reading(diff, id, run).cost / diff->sides.at[side].runs;
		}
	}
}

struct diff *diff__new(const run_vec *runs, const event_id *events, const struct view *view,
		       struct diff_choice choice)
{
	struct diff *diff = NEW(struct diff, .inputs = runs, .view = view, .choice = choice);
	const struct run *leader = runs__leader(runs);

	diff->event = run__event_name(leader, events[leader - runs->at]);
	strings__init(&diff->texts);
	table__intern(&diff->rows, { .level = UINT32_MAX });
	vec__for_each(run, runs)
		diff__add_run(diff, run, events[run - runs->at]);
	diff__choose_units(diff);
	diff__even_out(diff);
	diff__fill_cells(diff);
	diff__judge(diff);
	diff__arrange(diff);
	return diff;
}

void diff__free(struct diff *diff)
{
	if (!diff)
		return;
	vec__for_each(run, &diff->runs)
		vec__free(&run->counts);
	vec__free(&diff->runs);
	vec__free(&diff->sides);
	strings__free(&diff->texts);
	table__free(&diff->rows);
	vec__free(&diff->lines);
	free(diff->cells);
	free(diff);
}

void diffs__free(diff_vec *diffs)
{
	vec__for_each(diff, diffs)
		diff__free(*diff);
	vec__free(diffs);
}

const struct diff_row *diff__key(const struct diff *diff, diff_row_id id, size_t level)
{
	while (diff->rows.at[id].level > level)
		id = diff->rows.at[id].parent;
	return &diff->rows.at[id];
}

const char *diff__text(const struct diff *diff, diff_row_id id, size_t level)
{
	return strings__get(&diff->texts, diff__key(diff, id, level)->text);
}

u64 diff__mean(const struct diff *diff, size_t side, u64 sum)
{
	size_t runs = diff->sides.at[side].runs;

	return sum / runs + (sum % runs * 2 >= runs);
}

double diff__share(const struct diff *diff, diff_row_id id, size_t side)
{
	return percent(diff__cell(diff, id, side)->total.period,
		       diff__cell(diff, DIFF_TOTAL, side)->total.period);
}

double diff__change(const struct diff *diff, diff_row_id id, size_t side)
{
	const struct diff_cell *old = diff__cell(diff, id, 0), *new = diff__cell(diff, id, side);
	long double old_period = diff__mean(diff, 0, old->total.period);
	long double new_period = diff__mean(diff, side, new->total.period);
	enum diff_method method = diff->choice.method;

	if (method == DIFF_COST)
		return new->cost - old->cost;
	if (!diff__has(diff, id, side))
		return NAN;
	if (method == DIFF_DELTA || method == DIFF_DELTA_ABS)
		return diff__share(diff, id, side) - diff__share(diff, id, 0);
	if (!diff__has(diff, id, 0))
		return NAN;
	if (method == DIFF_RATIO)
		return (double)(new_period / MAX(old_period, 1));
	return (double)(new_period * diff->choice.weights[1] -
			old_period * diff->choice.weights[0]);
}

double diff__growth(const struct diff *diff, diff_row_id id, size_t side)
{
	double change = diff__cell(diff, id, side)->cost - diff__cell(diff, id, 0)->cost;
	double total = diff__cell(diff, DIFF_TOTAL, 0)->cost;

	if (total > 0)
		return 100 * change / total;
	return change > 0 ? INFINITY : 0;
}

double diff__displacement(const struct diff *diff, diff_row_id id, size_t side)
{
	if (diff__presence(diff, id, side) != DIFF_KEPT)
		return NAN;
	return (double)diff__cell(diff, id, 0)->rank - diff__cell(diff, id, side)->rank;
}

const char *const diff_units[] = {
	[DIFF_NANOSECONDS] = "ns", [DIFF_EVENTS] = "events", [DIFF_SAMPLES] = "samples"
};

const char *const diff_presences[] = {
	[DIFF_KEPT] = "kept",
	[DIFF_NEW] = "new",
	[DIFF_VANISHED] = "vanished",
	[DIFF_ABSENT] = "absent",
};

enum diff_presence diff__presence(const struct diff *diff, diff_row_id id, size_t side)
{
	if (diff__has(diff, id, 0))
		return diff__has(diff, id, side) ? DIFF_KEPT : DIFF_VANISHED;
	return diff__has(diff, id, side) ? DIFF_NEW : DIFF_ABSENT;
}

bool diff__regressed(const struct diff *diff, diff_row_id id, size_t side, double limit)
{
	return diff__cell(diff, id, side)->significant && diff__growth(diff, id, side) > limit;
}
