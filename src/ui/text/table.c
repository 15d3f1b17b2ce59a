#include "ui/text/table.h"

#include <inttypes.h>

#include "base/clock.h"
#include "ui/text/chain_text.h"

#define GAP 2
#define SHARE_WIDTH 8
#define LEVEL_INDENT 3
/* A terminal's columns are narrowed no further. */
#define MIN_KEY_WIDTH 7
/* In a pipe nothing is cut, but one long name does not pad every line out to its length. */
#define MAX_PADDED_WIDTH 80

struct table {
	struct pen pen;
	const struct hist *hist;
	const struct table_style *style;
	column_vec columns;
	VEC(size_t) widths;
};

static bool table__shows(const struct table *table, const struct column *column, entry_id id)
{
	return column->measure || !table->hist->view->hierarchy ||
	       column->index == table->hist->entries.at[id].level;
}

/* Takes from the widest key until the line fits. */
static void table__fit(struct table *table)
{
	size_t total = 0, *widths = table->widths.at;

	vec__for_each(width, &table->widths)
		total += GAP + *width;
	for (; total > table->pen.width; total--) {
		size_t widest = table->columns.len - 1;

		/* The last key is the one that is read most, so it may stay twice as wide. */
		for (size_t i = 0, most = widths[widest] / 2; i + 1 < table->columns.len; i++) {
			if (!table->columns.at[i].measure && widths[i] > MAX(most, MIN_KEY_WIDTH))
				most = widths[widest = i];
		}
		if (widths[widest] <= MIN_KEY_WIDTH)
			break;
		widths[widest]--;
	}
}

static void table__measure(struct table *table)
{
	struct cell cell;

	vec__for_each(column, &table->columns) {
		bool roomy = column->measure && table->pen.width == TEXT_UNLIMITED;
		size_t width = MAX(strlen(column->header), roomy ? SHARE_WIDTH : 0);

		vec__for_each(id, &table->hist->lines) {
			if (!table__shows(table, column, *id))
				continue;
			column__fill(column, table->hist, *id, &cell);

			size_t wanted = strlen(cell.mark) + text__width(cell.text);
			width = MAX(width, wanted);
		}
		vec__push(&table->widths, table->pen.width == TEXT_UNLIMITED
						  ? MIN(width, MAX_PADDED_WIDTH)
						  : width);
	}
	if (!table->hist->view->hierarchy)
		table__fit(table);
}

static void table__cell(struct table *table, size_t index, const struct cell *cell)
{
	const char *separator = table->style->separator;
	size_t width = table->widths.at[index];
	struct pen *pen = &table->pen;

	if (separator) {
		OWNED(free)
		char *field =
			text__field(cell->text, separator, strchr(separator, '.') ? '_' : '.');

		fprintf(pen->out, "%s%s%s", index ? separator : "", cell->mark, field);
		return;
	}
	pen__space(pen, index ? GAP : 0);
	if (table->columns.at[index].measure) {
		pen__space(pen, width - strlen(cell->text));
		pen__share(pen, cell->text, cell->percent);
		return;
	}

	bool cut = pen->width != TEXT_UNLIMITED && !table->hist->view->hierarchy;
	size_t taken = pen__text(pen, cell->mark, TEXT_UNLIMITED);
	taken += pen__text(pen, cell->text, cut ? width - taken : TEXT_UNLIMITED);
	pen__space(pen, width - MIN(width, taken));
}

static void table__print_totals(struct table *table)
{
	const struct hist *hist = table->hist;
	const struct event *event = &hist->profile->events.at[hist->event];
	const u64 *counts = event->ledger.counts;
	struct pen *pen = &table->pen;

	pen__format(pen, "# Samples: %" PRIu64 " of event '%s' in %.2f s", hist->whole.samples,
		    profile__text(hist->profile, event->name),
		    (double)hist->profile->duration / SECOND);
	pen__end_line(pen);
	pen__format(pen, "# Event count: %" PRIu64, hist->whole.period);
	pen__end_line(pen);
	pen__format(pen, "# Lost samples: %" PRIu64, ledger__sum(&event->ledger, ledger_losses));
	if (counts[LEDGER_RECORDED])
		pen__format(pen, "; complete stacks: %.2f%%",
			    percent(counts[LEDGER_COMPLETE], counts[LEDGER_RECORDED]));
	pen__end_line(pen);
	fputs("#\n", pen->out);
}

static void table__print_headers(struct table *table, bool as_dots)
{
	bool levels = table->hist->view->hierarchy && !table->style->separator;

	pen__text(&table->pen, "# ", TEXT_UNLIMITED);
	for (size_t i = 0; i < table->columns.len; i++) {
		const struct column *column = &table->columns.at[i];
		bool joined = levels && !column->measure;
		OWNED(free)
		char *text =
			alloc__format("%s%s", joined && column->index ? " / " : "", column->header);

		if (as_dots) {
			size_t width = joined ? strlen(text) : table->widths.at[i];

			free(text);
			text = memset(alloc__zeroed(width + 1, 1), '.', width);
		}
		if (joined) {
			pen__space(&table->pen, column->index ? 0 : GAP);
			pen__text(&table->pen, text, TEXT_UNLIMITED);
		} else {
			table__cell(table, i, &(struct cell){ .mark = "", .text = text });
		}
	}
	pen__end_line(&table->pen);
}

static void table__print_line(struct table *table, entry_id id)
{
	const struct hist *hist = table->hist;
	struct cell cell;

	if (!table->style->separator)
		pen__space(&table->pen,
			   GAP + (hist->view->hierarchy ? hist->entries.at[id].level * LEVEL_INDENT
							: 0));
	for (size_t i = 0; i < table->columns.len; i++) {
		const struct column *column = &table->columns.at[i];

		if (table__shows(table, column, id)) {
			column__fill(column, hist, id, &cell);
			table__cell(table, i, &cell);
		} else if (table->style->separator) {
			/* The key of each level keeps its own field. */
			table__cell(table, i, &(struct cell){ .mark = "", .text = "" });
		}
	}
	pen__end_line(&table->pen);
}

void table__print(struct pen pen, const struct hist *hist, const struct table_style *style)
{
	struct table table = { .pen = pen, .hist = hist, .style = style };
	CLEANUP(chains__free) struct chains chains;

	columns__choose(&table.columns, hist, style->columns);
	table__measure(&table);
	if (!style->bare) {
		table__print_totals(&table);
		table__print_headers(&table, false);
		if (!style->separator)
			table__print_headers(&table, true);
		fputs("#\n", pen.out);
	}

	chains__init(&chains, hist);
	vec__for_each(id, &hist->lines) {
		table__print_line(&table, *id);
		if (hist->view->chain_style != CHAINS_NONE && hist__is_leaf(hist, *id)) {
			chains__merge(&chains, *id);
			chain_text__print(&table.pen, &chains);
		}
	}
	vec__free(&table.columns);
	vec__free(&table.widths);
}
