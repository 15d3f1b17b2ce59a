#include "ui/columns.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

static void cell__share(struct cell *cell, const struct hist *hist, u64 period)
{
	cell->percent = percent(period, hist->whole.period);
	snprintf(cell->buffer.text, sizeof(cell->buffer.text), "%.2f%%", cell->percent);
}

static void cell__number(struct cell *cell, u64 number)
{
	snprintf(cell->buffer.text, sizeof(cell->buffer.text), "%" PRIu64, number);
}

static void fill_total(const struct column *column __unused_arg, const struct hist *hist,
		       entry_id id, struct cell *cell)
{
	cell__share(cell, hist, hist->entries.at[id].total.period);
}

static void fill_self(const struct column *column __unused_arg, const struct hist *hist,
		      entry_id id, struct cell *cell)
{
	cell__share(cell, hist, hist->entries.at[id].self.period);
}

static void fill_mode(const struct column *column, const struct hist *hist, entry_id id,
		      struct cell *cell)
{
	cell__share(cell, hist, hist->entries.at[id].mode_periods[column->index]);
}

static void fill_samples(const struct column *column __unused_arg, const struct hist *hist,
			 entry_id id, struct cell *cell)
{
	cell__number(cell, hist->entries.at[id].self.samples);
}

static void fill_period(const struct column *column __unused_arg, const struct hist *hist,
			entry_id id, struct cell *cell)
{
	cell__number(cell, hist->entries.at[id].self.period);
}

static void fill_key(const struct column *column, const struct hist *hist, entry_id id,
		     struct cell *cell)
{
	const struct sort_key *key = hist->view->order.levels[column->index].key;

	cell->text = hist__text(hist, id, column->index, &cell->buffer);
	if (key->mark)
		cell->mark = key->mark(hist->profile, hist__value(hist, id, column->index));
}

/* clang-format off */
static const struct measure {
	const char *name;
	struct column column;
} measures[] = {
	{ "overhead_children",	{ "Children", true, fill_total, 0 } },
	{ "overhead",		{ "Overhead", true, fill_self, 0 } },
	{ "overhead_sys",	{ "sys", true, fill_mode, MODE_KERNEL } },
	{ "overhead_us",	{ "usr", true, fill_mode, MODE_USER } },
	{ "overhead_guest_sys",	{ "guest sys", true, fill_mode, MODE_GUEST_KERNEL } },
	{ "overhead_guest_us",	{ "guest usr", true, fill_mode, MODE_GUEST_USER } },
	{ "sample",		{ "Samples", true, fill_samples, 0 } },
	{ "period",		{ "Period", true, fill_period, 0 } },
};
/* clang-format on */

static const struct column *find_measure(const char *word)
{
	array__for_each(measure, measures) {
		if (!strcasecmp(word, measure->name))
			return &measure->column;
	}
	return NULL;
}

bool columns__is_measure(const char *word)
{
	return find_measure(word);
}

static void columns__add(column_vec *columns, struct column column)
{
	vec__for_each(there, columns) {
		if (there->fill == column.fill && there->index == column.index)
			return;
	}
	vec__push(columns, column);
}

static struct column key_column(const struct view *view, u32 level)
{
	return (struct column){ view->order.levels[level].key->header, false, fill_key, level };
}

static void columns__add_named(column_vec *columns, const struct view *view, const char *list)
{
	OWNED(free) char *words = alloc__string(list);
	char *rest;

	for (char *word = strtok_r(words, "+, ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
		const struct column *measure = find_measure(word);
		size_t level = sort_order__level(&view->order, sort_key__find(word));

		if (measure)
			columns__add(columns, *measure);
		else if (level < view->order.len && !view->hierarchy)
			columns__add(columns, key_column(view, level));
	}
}

void columns__choose(column_vec *columns, const struct hist *hist, struct column_choice choice)
{
	const u64 *periods = hist->entries.at[ENTRY_ROOT].mode_periods;
	const struct view *view = hist->view;
	bool only = choice.fields && *choice.fields != '+';
	bool guests = periods[MODE_GUEST_KERNEL] || periods[MODE_GUEST_USER];

	if (only)
		columns__add_named(columns, view, choice.fields);
	else
		columns__add_named(columns, view,
				   view->children ? "overhead_children,overhead" : "overhead");
	if (choice.modes)
		columns__add_named(columns, view, "overhead_sys,overhead_us");
	if (choice.modes && guests)
		columns__add_named(columns, view, "overhead_guest_sys,overhead_guest_us");
	if (choice.samples)
		columns__add_named(columns, view, "sample");
	if (choice.period)
		columns__add_named(columns, view, "period");
	columns__add_named(columns, view, choice.fields ?: "");
	for (u32 level = 0; level < view->order.len; level++)
		columns__add(columns, key_column(view, level));
	vec__for_each(column, columns) {
		if (view->children && column->fill == fill_self)
			column->header = "Self";
	}
}

void column__fill(const struct column *column, const struct hist *hist, entry_id id,
		  struct cell *cell)
{
	cell->mark = "";
	cell->text = cell->buffer.text;
	cell->percent = 0;
	column->fill(column, hist, id, cell);
}
