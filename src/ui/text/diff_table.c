#include "ui/text/diff_table.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "ui/text/grid.h"

/* Shares that a pen draws red, and green. */
#define AS_WORSE 100
#define AS_BETTER 1
/* A total below this is shown with more decimals. */
#define SMALL_TOTAL 100

/* A row, and the side or the level that a column is of. */
struct spot {
	const struct diff *diff;
	diff_row_id row;
	size_t index;
};

typedef void fill_fn(struct spot spot, struct cell *cell);

struct source {
	fill_fn *fill;
	size_t index;
};

struct diff_table {
	const struct diff *diff;
	struct grid grid;
	/* By column. */
	VEC(struct source) sources;
	string_vec headers;
};

#define cell__format(cell, ...) \
	snprintf((cell)->buffer.text, sizeof((cell)->buffer.text), __VA_ARGS__)

static const struct diff_cell *spot__cell(struct spot spot)
{
	return diff__cell(spot.diff, spot.row, spot.index);
}

static u64 spot__period(struct spot spot)
{
	return diff__mean(spot.diff, spot.index, spot__cell(spot)->total.period);
}

static double in_shown_unit(const struct diff *diff, double cost)
{
	return diff->unit == DIFF_NANOSECONDS ? cost / MILLISECOND : cost;
}

static int decimals(const struct diff *diff)
{
	if (diff->unit != DIFF_NANOSECONDS && !diff->per_second)
		return diff->runs.len > diff->sides.len;
	return in_shown_unit(diff, diff__cell(diff, DIFF_TOTAL, 0)->cost) < SMALL_TOTAL ? 3 : 1;
}

static void colour(struct spot spot, struct cell *cell)
{
	if (spot__cell(spot)->significant)
		cell->percent =
			diff__growth(spot.diff, spot.row, spot.index) > 0 ? AS_WORSE : AS_BETTER;
}

static void fill_cost(struct spot spot, struct cell *cell)
{
	cell__format(cell, "%.*f", decimals(spot.diff),
		     in_shown_unit(spot.diff, spot__cell(spot)->cost));
}

static void fill_share(struct spot spot, struct cell *cell)
{
	if (diff__has(spot.diff, spot.row, spot.index))
		cell__format(cell, "%.2f%%", diff__share(spot.diff, spot.row, spot.index));
}

static void fill_samples(struct spot spot, struct cell *cell)
{
	cell__format(cell, "%" PRIu64,
		     diff__mean(spot.diff, spot.index, spot__cell(spot)->total.samples));
}

static void fill_period(struct spot spot, struct cell *cell)
{
	cell__format(cell, "%" PRIu64, spot__period(spot));
}

static void fill_change(struct spot spot, struct cell *cell)
{
	const struct diff *diff = spot.diff;
	double change = diff__change(diff, spot.row, spot.index);

	colour(spot, cell);
	if (isnan(change))
		cell->text = diff__has(diff, spot.row, spot.index) ? "N/A" : "";
	else if (diff->choice.method == DIFF_COST)
		cell__format(cell, "%+.*f", decimals(diff), in_shown_unit(diff, change));
	else if (diff->choice.method == DIFF_RATIO)
		cell__format(cell, "%.6f", change);
	else if (diff->choice.method == DIFF_WDIFF)
		cell__format(cell, "%.0f", change);
	else
		cell__format(cell, "%+.2f%%", change);
}

static void fill_relative(struct spot spot, struct cell *cell)
{
	double old = diff__cell(spot.diff, spot.row, 0)->cost;

	colour(spot, cell);
	if (old > 0)
		cell__format(cell, "%+.1f%%", 100 * (spot__cell(spot)->cost - old) / old);
}

static void fill_formula(struct spot spot, struct cell *cell)
{
	const struct diff *diff = spot.diff;
	const struct diff_choice *choice = &diff->choice;
	u64 new = spot__period(spot), old = spot__period((struct spot){ diff, spot.row, 0 });

	if (isnan(diff__change(diff, spot.row, spot.index)))
		return;
	if (choice->method == DIFF_RATIO)
		cell__format(cell, "%" PRIu64 " / %" PRIu64, new, old);
	else if (choice->method == DIFF_WDIFF)
		cell__format(cell, "(%" PRIu64 " * %" PRId64 ") - (%" PRIu64 " * %" PRId64 ")", new,
			     choice->weights[1], old, choice->weights[0]);
	else
		cell__format(cell,
			     "(%" PRIu64 " * 100 / %" PRIu64 ") - (%" PRIu64 " * 100 / %" PRIu64
			     ")",
			     new, spot__period((struct spot){ diff, DIFF_TOTAL, spot.index }), old,
			     spot__period((struct spot){ diff, DIFF_TOTAL, 0 }));
}

static void fill_displacement(struct spot spot, struct cell *cell)
{
	double places = diff__displacement(spot.diff, spot.row, spot.index);

	if (!isnan(places))
		cell__format(cell, places != 0 ? "%+.0f" : "%.0f", places);
}

static void fill_marks(struct spot spot, struct cell *cell)
{
	enum diff_presence presence = diff__presence(spot.diff, spot.row, spot.index);
	bool named = presence == DIFF_NEW || presence == DIFF_VANISHED;
	bool significant = spot__cell(spot)->significant;

	colour(spot, cell);
	cell__format(cell, "%s%s%s", named ? diff_presences[presence] : "",
		     named && significant ? " " : "", significant ? "*" : "");
}

static void fill_key(struct spot spot, struct cell *cell)
{
	cell->text = diff__text(spot.diff, spot.row, spot.index);
	cell->mark =
		strings__get(&spot.diff->texts, diff__key(spot.diff, spot.row, spot.index)->mark);
}

static void spot__fill(struct spot spot, fill_fn *fill, struct cell *cell)
{
	cell->mark = "";
	cell->text = cell->buffer.text;
	cell->buffer.text[0] = '\0';
	cell->percent = 0;
	fill(spot, cell);
}

static void diff_table__fill(const void *context, size_t line, size_t column, struct cell *cell)
{
	const struct diff_table *table = context;
	const struct source *source = &table->sources.at[column];

	spot__fill((struct spot){ table->diff, table->diff->lines.at[line], source->index },
		   source->fill, cell);
}

static u32 diff_table__level(const void *context, size_t line)
{
	const struct diff *diff = ((const struct diff_table *)context)->diff;

	return diff->rows.at[diff->lines.at[line]].level;
}

/* With several new sides, each one's headers end in its number. */
static char *side_label(const struct diff *diff, size_t side, const char *words)
{
	return side && diff->sides.len > 2 ? alloc__format("%s %zu", words, side)
					   : alloc__string(words);
}

static void diff_table__add(struct diff_table *table, size_t side, const char *header,
			    fill_fn *fill)
{
	vec__push(&table->headers, side_label(table->diff, side, header));
	vec__push(&table->grid.columns, { .header = vec__last(&table->headers), .measure = true });
	vec__push(&table->sources, { fill, side });
}

static void diff_table__add_side(struct diff_table *table, size_t side, struct diff_columns columns)
{
	static const char *const changes[] = {
		[DIFF_COST] = "Change",		[DIFF_DELTA] = "Delta",
		[DIFF_DELTA_ABS] = "Delta Abs", [DIFF_RATIO] = "Ratio",
		[DIFF_WDIFF] = "Weighted diff",
	};
	const struct diff *diff = table->diff;
	bool by_cost = diff->choice.method == DIFF_COST;
	OWNED(free)
	char *cost = alloc__format("%s%s%s", side ? "New" : "Old",
				   diff->unit == DIFF_NANOSECONDS ? " ms" : "",
				   diff->per_second ? "/s" : "");

	if (by_cost)
		diff_table__add(table, side, cost, fill_cost);
	else if (!side)
		diff_table__add(table, side, "Baseline", fill_share);
	if (side)
		diff_table__add(table, side, changes[diff->choice.method], fill_change);
	if (side && by_cost)
		diff_table__add(table, side, "Percent", fill_relative);
	if (side && columns.formula)
		diff_table__add(table, side, "Formula", fill_formula);
	if (columns.period)
		diff_table__add(table, side, side ? "Period" : "Base period", fill_period);
	if (columns.samples)
		diff_table__add(table, side, side ? "Samples" : "Base samples", fill_samples);
	if (side && columns.displacement)
		diff_table__add(table, side, "Displ", fill_displacement);
	if (side)
		diff_table__add(table, side, "Mark", fill_marks);
}

static void print_total(struct pen *pen, const struct diff *diff, size_t side)
{
	struct spot spot = { diff, DIFF_TOTAL, side };
	const struct diff_side *runs = &diff->sides.at[side];
	OWNED(free) char *label = side_label(diff, side, side ? "New" : "Old");
	struct cell cell;

	spot__fill(spot, fill_cost, &cell);
	pen__format(pen, "# %s total: %s %s%s", label, cell.text,
		    diff->unit == DIFF_NANOSECONDS ? "ms" : diff_units[diff->unit],
		    diff->per_second ? "/s" : "");
	spot__fill(spot, fill_relative, &cell);
	if (side) {
		pen__format(pen, " (");
		pen__share(pen, cell.text, cell.percent);
		pen__format(pen, "%s%s)", *cell.text ? ", " : "",
			    spot__cell(spot)->significant ? "significant" : "within noise");
	}
	if (diff->unit != DIFF_SAMPLES)
		pen__format(pen, "; %" PRIu64 " samples", spot__cell(spot)->total.samples);
	pen__format(pen, " in ");
	if (runs->runs > 1)
		pen__format(pen, "%zu runs: ", runs->runs);
	for (size_t i = 0; i < runs->runs; i++)
		pen__format(pen, "%s%s", i ? ", " : "", diff->inputs->at[runs->first + i].name);
	pen__end_line(pen);
}

static void print_summary(struct pen *pen, const struct diff *diff)
{
	pen__format(pen, "# Event '%s', %s%s", diff->event,
		    diff->per_second ? "per second" : "per run",
		    diff->view->children ? ", with children" : "");
	pen__end_line(pen);
	for (size_t side = 0; side < diff->sides.len; side++)
		print_total(pen, diff, side);
	pen__format(pen, "# * marks a change that %s cannot explain",
		    diff->runs.len > diff->sides.len ? "sampling and the spread of the runs"
						     : "sampling noise");
	pen__end_line(pen);
	fputs("#\n", pen->out);
}

void diff_table__print(struct pen pen, const struct diff *diff, struct diff_columns columns,
		       const struct table_style *style)
{
	const struct sort_order *order = &diff->view->order;
	struct diff_table table = { .diff = diff };

	table.grid = (struct grid){ .pen = pen,
				    .separator = style->separator,
				    .lines = diff->lines.len,
				    .level = diff->view->hierarchy ? diff_table__level : NULL,
				    .fill = diff_table__fill,
				    .context = &table };
	for (size_t side = 0; side < diff->sides.len; side++)
		diff_table__add_side(&table, side, columns);
	for (u32 level = 0; level < order->len; level++) {
		vec__push(&table.grid.columns,
			  { .header = order->levels[level].key->header, .level = level });
		vec__push(&table.sources, { fill_key, level });
	}
	grid__lay_out(&table.grid);
	if (!style->bare) {
		print_summary(&table.grid.pen, diff);
		grid__print_headers(&table.grid);
	}
	for (size_t line = 0; line < diff->lines.len; line++)
		grid__print_line(&table.grid, line);
	grid__free(&table.grid);
	vec__free(&table.sources);
	string_vec__free(&table.headers);
}
