#include "ui/text/hist_table.h"

#include <inttypes.h>

#include "base/clock.h"
#include "ui/text/chain_text.h"

static u32 hist_table__level(const void *context, size_t line)
{
	const struct hist *hist = ((const struct hist_table *)context)->hist;

	return hist->entries.at[hist->lines.at[line]].level;
}

static void hist_table__fill(const void *context, size_t line, size_t column, struct cell *cell)
{
	const struct hist_table *table = context;

	column__fill(&table->columns.at[column], table->hist, table->hist->lines.at[line], cell);
}

void hist_table__init(struct hist_table *table, const struct hist *hist,
		      struct column_choice columns)
{
	*table = (struct hist_table){
		hist, .grid = { .lines = hist->lines.len,
				.level = hist->view->hierarchy ? hist_table__level : NULL,
				.fill = hist_table__fill,
				.context = table }
	};
	columns__choose(&table->columns, hist, columns);
	vec__for_each(column, &table->columns)
		vec__push(&table->grid.columns, { column->header, column->measure, column->index });
}

void hist_table__free(struct hist_table *table)
{
	grid__free(&table->grid);
	vec__free(&table->columns);
}

static void print_totals(struct pen *pen, const struct hist *hist)
{
	const struct event *event = &hist->profile->events.at[hist->event];
	const u64 *counts = event->ledger.counts;

	bool branches = filter__counts_branches(&hist->view->filter, event);

	pen__format(pen, "# %s: %" PRIu64 " of event '%s'", branches ? "Branches" : "Samples",
		    hist->whole.samples, profile__text(hist->profile, event->name));
	if (hist->duration)
		pen__format(pen, " in %.2f s", (double)hist->duration / SECOND);
	pen__end_line(pen);
	pen__format(pen, "# Event count: %" PRIu64, hist->whole.period);
	pen__end_line(pen);
	pen__format(pen, "# Lost samples: %" PRIu64, ledger__sum(&event->ledger, ledger_losses));
	if (counts[LEDGER_RECORDED] && !counts[LEDGER_UNCHECKED])
		pen__format(pen, "; complete stacks: %.2f%%",
			    percent(counts[LEDGER_COMPLETE], counts[LEDGER_RECORDED]));
	pen__end_line(pen);
	fputs("#\n", pen->out);
}

void hist_table__print(struct pen pen, const struct hist *hist, const struct table_style *style)
{
	CLEANUP(hist_table__free) struct hist_table table;
	CLEANUP(chains__free) struct chains chains;
	struct grid *grid = &table.grid;

	hist_table__init(&table, hist, style->columns);
	grid->pen = pen;
	grid->separator = style->separator;
	grid__lay_out(grid);
	if (!style->bare) {
		print_totals(&grid->pen, hist);
		grid__print_headers(grid);
	}

	chains__init(&chains, hist);
	for (size_t line = 0; line < hist->lines.len; line++) {
		entry_id id = hist->lines.at[line];

		grid__print_line(grid, line);
		if (hist->view->chain_style != CHAINS_NONE && hist__is_leaf(hist, id)) {
			chains__merge(&chains, id);
			chain_text__print(&grid->pen, &chains);
		}
	}
}

void hist_table__print_facts(struct pen pen, const struct profile *profile)
{
	vec__for_each(fact, &profile->facts) {
		pen__format(&pen, "# %s : %s", profile__text(profile, fact->name),
			    profile__text(profile, fact->value));
		pen__end_line(&pen);
	}
	vec__for_each(event, &profile->events) {
		pen__format(&pen, "# event : %s, %" PRIu64 " samples",
			    profile__text(profile, event->name),
			    event->ledger.counts[LEDGER_RECORDED]);
		pen__end_line(&pen);
	}
	if (profile->duration) {
		pen__format(&pen, "# duration : %.3f s", (double)profile->duration / SECOND);
		pen__end_line(&pen);
	}
	fputs("#\n", pen.out);
}
