#include "ui/columns.h"

#include <inttypes.h>
#include <stdio.h>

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

void columns__choose(column_vec *columns, const struct hist *hist, struct column_choice choice)
{
	const struct view *view = hist->view;

	vec__push(columns, { view->children ? "Children" : "Overhead", true, fill_total, 0 });
	if (view->children)
		vec__push(columns, { "Self", true, fill_self, 0 });
	if (choice.modes) {
		vec__push(columns, { "sys", true, fill_mode, MODE_KERNEL });
		vec__push(columns, { "usr", true, fill_mode, MODE_USER });
	}
	if (choice.samples)
		vec__push(columns, { "Samples", true, fill_samples, 0 });
	if (choice.period)
		vec__push(columns, { "Period", true, fill_period, 0 });
	for (u32 level = 0; level < view->order.len; level++)
		vec__push(columns,
			  { view->order.levels[level].key->header, false, fill_key, level });
}

void column__fill(const struct column *column, const struct hist *hist, entry_id id,
		  struct cell *cell)
{
	cell->mark = "";
	cell->text = cell->buffer.text;
	cell->percent = 0;
	column->fill(column, hist, id, cell);
}
