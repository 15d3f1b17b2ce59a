#include "ui/tui/paint.h"

/* As many hints as fit, after the one for help. */
static void put_hints(const struct screen *screen, struct line *line)
{
	char buffer[8];

	line__text(line, STYLE_BOLD, "?");
	line__text(line, STYLE_DIM, " help");
	for (const struct action *action = screen->type->actions; action->run; action++) {
		const char *key = key__name(action->keys[0], buffer);

		if (!action->hint ||
		    line->used + strlen(key) + strlen(action->hint) + 3 > screen->width)
			continue;
		line__format(line, STYLE_BOLD, "  %s", key);
		line__format(line, STYLE_DIM, " %s", action->hint);
	}
}

/* Returns the rows that it took. A small terminal gives up the head before the list. */
static size_t paint_head(struct terminal *terminal, struct screen *screen, size_t rows)
{
	CLEANUP(line__free) struct line line = { 0 }, next = { 0 };
	bool more = screen->type->head(screen, 0, &next);
	size_t row = 0;

	for (; more && row + 1 < rows; row++) {
		struct line made = next;

		next = line;
		line = made;
		line__clear(&next);
		more = screen->type->head(screen, row + 1, &next);
		if (!row) {
			line__pad_to(&line, STYLE_BAR, screen->width);
			line__restyle(&line, STYLE_BAR);
		}
		terminal__paint(terminal, (struct place){ row }, &line,
				!more && screen->type->has_columns ? screen->list.left : 0);
	}
	return row;
}

static void paint_list(struct terminal *terminal, struct screen *screen, size_t row)
{
	const struct list *list = &screen->list;
	CLEANUP(line__free) struct line line = { 0 };

	for (size_t i = list->top; i < MIN(list->len, list->top + list->height); i++) {
		line__clear(&line);
		screen->type->line(screen, i, &line);
		if (i == list->selected && !screen->type->own_highlight) {
			line__pad_to(&line, STYLE_PLAIN, list->left + screen->width);
			line__restyle(&line, STYLE_SELECTED);
		}
		line__mark(&line, screen->search ?: "");
		terminal__paint(terminal, (struct place){ row++ }, &line, list->left);
	}
}

/* Paints upwards from `*row`, while there is one. */
static void paint_above(struct terminal *terminal, size_t *row, struct line *line)
{
	if (*row)
		terminal__paint(terminal, (struct place){ --*row }, line, 0);
	line__clear(line);
}

/* A message ends with the remedy, so it takes as many rows as it needs. */
static void paint_message(struct terminal *terminal, size_t *row, struct footer footer)
{
	OWNED(free) char *printable = text__printable(footer.message, TEXT_UNLIMITED);
	CLEANUP(string_vec__free) string_vec parts = { 0 };
	CLEANUP(line__free) struct line line = { 0 };

	wrap_text(&parts, printable, terminal__size(terminal).column, "");
	for (size_t i = parts.len; i-- > 0;) {
		line__text(&line, footer.is_error ? STYLE_WARNING : STYLE_BOLD, parts.at[i]);
		paint_above(terminal, row, &line);
	}
}

void paint_screen(struct terminal *terminal, struct screen *screen, struct footer footer)
{
	struct place size = terminal__size(terminal);
	CLEANUP(line__free) struct line line = { 0 };
	size_t rows = size.row;

	screen->width = size.column;
	screen->height = size.row;
	terminal__erase(terminal);
	if (footer.line) {
		paint_above(terminal, &rows, footer.line);
	} else if (footer.message) {
		paint_message(terminal, &rows, footer);
	} else {
		put_hints(screen, &line);
		paint_above(terminal, &rows, &line);
	}
	if (footer.live) {
		live__put_state(footer.live, &line);
		paint_above(terminal, &rows, &line);
	}

	size_t head = paint_head(terminal, screen, rows);
	list__settle(&screen->list, rows - head);
	if (rows > head)
		paint_list(terminal, screen, head);
}
