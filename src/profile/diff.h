/*
 * The diff of one event: the runs' histograms, joined by name. Like a histogram, it is a tree with
 * a level for each sort key. Every side but the first is compared with the first.
 */
#pragma once

#include "profile/diff_runs.h"

/* What the column of changes holds. All but the first are perf's. */
enum diff_method {
	DIFF_COST,
	DIFF_DELTA,
	DIFF_DELTA_ABS,
	DIFF_RATIO,
	DIFF_WDIFF,
};

struct diff_choice {
	enum diff_method method;
	/* For DIFF_WDIFF: of the old period, and of the new one. */
	s64 weights[2];
	/* The side whose change orders the lines; zero for the old cost. */
	u32 order;
	/* Show only the rows that the first side and another have. */
	bool paired_only;
};

enum diff_unit {
	DIFF_NANOSECONDS,
	DIFF_EVENTS,
	/* Some run has no periods; or branches are counted, each as a sample. */
	DIFF_SAMPLES,
};

/* The root holds the totals that shares are taken of. */
typedef enum diff_row_id {
	DIFF_TOTAL
} diff_row_id;

struct diff_row {
	/* `mark` is what a table puts before `text`. */
	KEY(diff_row_id parent; u32 level; string_id text; string_id mark;)
};

/* A row on one side. Counts are sums over the side's runs. */
struct diff_cell {
	struct count self, total;
	/* The mean of the runs, in the diff's unit. */
	double cost;
	/* By cost, from one, among the lines that it could stand beside; zero if it is absent. */
	u32 rank;
	/* Whether noise cannot explain the change from the first side. */
	bool significant;
};

/* The runs of a side. */
struct diff_side {
	size_t first, runs;
};

struct diff_counts {
	struct count self, total;
};

struct diff_run {
	event_id event;
	/* The time that the view covers; zero if unknown. */
	u64 duration;
	/* The period that one of its samples stands for, as far as noise goes. */
	double grain;
	/* By row. */
	VEC(struct diff_counts) counts;
};

struct diff {
	const run_vec *inputs;
	const struct view *view;
	struct diff_choice choice;
	const char *event;
	enum diff_unit unit;
	/* Otherwise a cost is that of a whole run. */
	bool per_second;
	VEC(struct diff_side) sides;
	VEC(struct diff_run) runs;
	struct strings texts;
	/* A row comes after its parent. */
	TABLE(struct diff_row) rows;
	/* For each row, one for each side. */
	struct diff_cell *cells;
	/* The rows to show, in order. In a hierarchy, each comes before its children. */
	VEC(diff_row_id) lines;
};

/* `events` has one for each run. The runs and the view must outlive the diff, unchanged. */
struct diff *diff__new(const run_vec *runs, const event_id *events, const struct view *view,
		       struct diff_choice choice);
void diff__free(struct diff *diff);
DEFINE_OWNED(struct diff, diff__free)

/* Owns the diffs. */
typedef VEC(struct diff *) diff_vec;

void diffs__free(diff_vec *diffs);

static inline struct diff_cell *diff__cell(const struct diff *diff, diff_row_id id, size_t side)
{
	return &diff->cells[id * diff->sides.len + side];
}

static inline bool diff__has(const struct diff *diff, diff_row_id id, size_t side)
{
	return diff__cell(diff, id, side)->total.samples;
}

static inline bool diff__is_leaf(const struct diff *diff, diff_row_id id)
{
	return diff->rows.at[id].level + 1 == diff->view->order.len;
}

/* Whether a row is one of the table's, be it shown or not. */
static inline bool diff__is_line(const struct diff *diff, diff_row_id id)
{
	return id != DIFF_TOTAL && (diff->view->hierarchy || diff__is_leaf(diff, id));
}

/* The row that has the key of `level`, which is the given one or one above it. */
const struct diff_row *diff__key(const struct diff *diff, diff_row_id id, size_t level);
const char *diff__text(const struct diff *diff, diff_row_id id, size_t level);

/* A sum over the runs of a side, for one run. */
u64 diff__mean(const struct diff *diff, size_t side, u64 sum);
/* A row's part of its side's total, in percent. */
double diff__share(const struct diff *diff, diff_row_id id, size_t side);
/* The change from the first side by the chosen method, or NaN if that gives none. */
double diff__change(const struct diff *diff, diff_row_id id, size_t side);
/* The change of cost, in percent of the old total. */
double diff__growth(const struct diff *diff, diff_row_id id, size_t side);
/* The old rank less the new one, or NaN if the row has only one. */
double diff__displacement(const struct diff *diff, diff_row_id id, size_t side);

enum diff_presence {
	DIFF_KEPT,
	DIFF_NEW,
	DIFF_VANISHED,
	DIFF_ABSENT,
};

extern const char *const diff_presences[], *const diff_units[];

enum diff_presence diff__presence(const struct diff *diff, diff_row_id id, size_t side);

/* Whether the row or the total grew, significantly, by more than `limit` percent of the old total.
 */
bool diff__regressed(const struct diff *diff, diff_row_id id, size_t side, double limit);
