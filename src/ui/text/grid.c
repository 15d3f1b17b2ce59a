#include "ui/text/grid.h"

#define SHARE_WIDTH 8
/* A terminal's columns are narrowed no further. */
#define MIN_KEY_WIDTH 7
/* In a pipe nothing is cut, but one long name does not pad every line out to its length. */
#define MAX_PADDED_WIDTH 80

void grid__free(struct grid *grid)
{
	vec__free(&grid->columns);
}

static bool grid__shows(const struct grid *grid, size_t line, const struct grid_column *column)
{
	return column->measure || !grid->level || column->level == grid->level(grid->context, line);
}

/* The key to take from. The last is the one that is read most, so it may stay twice as wide. */
static struct grid_column *grid__widest_key(struct grid *grid)
{
	struct grid_column *widest = NULL;
	size_t most = 0;

	for (size_t i = grid->columns.len; i-- > 0;) {
		struct grid_column *column = &grid->columns.at[i];

		if (column->measure || (widest && column->width <= MAX(most, MIN_KEY_WIDTH)))
			continue;
		most = widest ? column->width : column->width / 2;
		widest = column;
	}
	return widest && widest->width > MIN_KEY_WIDTH ? widest : NULL;
}

static void grid__fit(struct grid *grid)
{
	struct grid_column *widest;
	size_t total = 0;

	vec__for_each(column, &grid->columns)
		total += GRID_GAP + column->width;
	for (; total > grid->pen.width && (widest = grid__widest_key(grid)); total--)
		widest->width--;
}

void grid__lay_out(struct grid *grid)
{
	bool piped = grid->pen.width == TEXT_UNLIMITED;
	struct cell cell;

	if (grid->separator)
		return;
	vec__for_each(column, &grid->columns) {
		size_t width = MAX(text__width(column->header),
				   column->measure && piped ? SHARE_WIDTH : 0);

		for (size_t line = 0; line < grid->lines; line++) {
			if (!grid__shows(grid, line, column))
				continue;
			grid->fill(grid->context, line, column - grid->columns.at, &cell);

			size_t wanted = strlen(cell.mark) + text__width(cell.text);
			width = MAX(width, wanted);
		}
		column->width = piped && !column->measure ? MIN(width, MAX_PADDED_WIDTH) : width;
	}
	if (!grid->level)
		grid__fit(grid);
}

static void grid__cell(struct grid *grid, const struct grid_column *column, const char *mark,
		       const char *text, double percent)
{
	const char *separator = grid->separator;
	bool first = column == grid->columns.at;
	struct pen *pen = &grid->pen;

	if (separator) {
		OWNED(free) char *marked = alloc__format("%s%s", mark, text);
		OWNED(free)
		char *field = text__field(marked, separator, strchr(separator, '.') ? '_' : '.');

		fprintf(pen->out, "%s%s", first ? "" : separator, field);
		return;
	}
	pen__space(pen, first ? 0 : GRID_GAP);
	if (column->measure) {
		pen__space(pen, column->width - text__width(text));
		pen__share(pen, text, percent);
		return;
	}

	bool cut = pen->width != TEXT_UNLIMITED && !grid->level;
	size_t taken = pen__text(pen, mark, TEXT_UNLIMITED);
	taken += pen__text(pen, text, cut ? column->width - taken : TEXT_UNLIMITED);
	pen__space(pen, column->width - MIN(column->width, taken));
}

static void grid__print_header_line(struct grid *grid, bool as_dots)
{
	pen__text(&grid->pen, "# ", TEXT_UNLIMITED);
	vec__for_each(column, &grid->columns) {
		bool joined = grid->level && !grid->separator && !column->measure;
		OWNED(free)
		char *text =
			alloc__format("%s%s", joined && column->level ? " / " : "", column->header);

		if (as_dots) {
			size_t width = joined ? strlen(text) : column->width;

			free(text);
			text = memset(alloc__zeroed(width + 1, 1), '.', width);
		}
		if (joined) {
			pen__space(&grid->pen, column->level ? 0 : GRID_GAP);
			pen__text(&grid->pen, text, TEXT_UNLIMITED);
		} else {
			grid__cell(grid, column, "", text, 0);
		}
	}
	pen__end_line(&grid->pen);
}

void grid__print_headers(struct grid *grid)
{
	grid__print_header_line(grid, false);
	if (!grid->separator)
		grid__print_header_line(grid, true);
	fputs("#\n", grid->pen.out);
}

void grid__print_line(struct grid *grid, size_t line)
{
	struct cell cell;

	if (!grid->separator)
		pen__space(&grid->pen,
			   GRID_GAP + (grid->level ? grid->level(grid->context, line) * GRID_INDENT
						   : 0));
	vec__for_each(column, &grid->columns) {
		if (grid__shows(grid, line, column)) {
			grid->fill(grid->context, line, column - grid->columns.at, &cell);
			grid__cell(grid, column, cell.mark, cell.text, cell.percent);
		} else if (grid->separator) {
			/* The key of each level keeps its own field. */
			grid__cell(grid, column, "", "", 0);
		}
	}
	pen__end_line(&grid->pen);
}
