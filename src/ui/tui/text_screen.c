#include "ui/tui/text_screen.h"

#include "ui/tui/terminal.h"

#define KEYS_WIDTH 17

struct text_screen {
	struct screen screen;
	char *title;
	string_vec lines;
};

static bool make_head(struct screen *screen, size_t index, struct line *line)
{
	const struct list *list = &screen->list;

	line__text(line, STYLE_PLAIN, SCREEN_AS(struct text_screen, screen)->title);
	if (list->len + 2 > screen->height)
		line__text(line, STYLE_PLAIN, " (PgDn and End show more)");
	return index == 0;
}

static void make_line(struct screen *screen, size_t index, struct line *line)
{
	const char *text = SCREEN_AS(struct text_screen, screen)->lines.at[index];

	line__text(line, *text == ' ' ? STYLE_PLAIN : STYLE_BOLD, text);
}

static void free_screen(struct screen *screen)
{
	struct text_screen *text = SCREEN_AS(struct text_screen, screen);

	free(text->title);
	string_vec__free(&text->lines);
	free(text);
}

static const struct action actions[] = {
	{ { 'q', '?', 'h' }, screen__close, "go back", "back" },
	{ { 0 } },
};

static const struct screen_type text_type = {
	.name = "Text",
	.actions = actions,
	.head = make_head,
	.line = make_line,
	.free = free_screen,
};

void text_screen__open(struct screen *over, const char *title, const char *text)
{
	struct text_screen *screen =
		NEW(struct text_screen, .screen.type = &text_type, .title = alloc__string(title));

	wrap_text(&screen->lines, text, over->width, "    ");
	screen->screen.list.len = screen->lines.len;
	browser__push(over->browser, &screen->screen);
}

/* Leaves out the keys that are `taken`, and adds the others to those. */
static void print_actions(FILE *out, const char *heading, const struct action *table,
			  u32_vec *taken)
{
	char buffer[8];

	fprintf(out, "%s\n", heading);
	for (const struct action *action = table; action->run; action++) {
		int width = 0;

		array__for_each(key, action->keys) {
			if (!*key || u32_vec__has(taken, *key))
				continue;
			width += fprintf(out, "%s%s", width ? " " : "  ", key__name(*key, buffer));
			vec__push(taken, *key);
		}
		if (width)
			fprintf(out, "%*s%s\n", MAX(KEYS_WIDTH - width, 1), "", action->help);
	}
}

void text_screen__open_help(struct screen *screen)
{
	CLEANUP(vec__free) u32_vec taken = { 0 };
	OWNED(free) char *text = NULL;
	size_t size;
	FILE *out = alloc__check(open_memstream(&text, &size));

	print_actions(out, screen->type->name, screen->type->actions, &taken);
	if (browser__live(screen->browser))
		print_actions(out, "\nLive", live_actions, &taken);
	print_actions(out, "\nEverywhere", common_actions, &taken);
	fclose(out);
	text_screen__open(screen, "Help", text);
}
