/* What takes the keyboard away from a screen for a while: a prompt, or a menu. */

#include <limits.h>
#include <wchar.h>

#include "ui/tui/browser.h"
#include "ui/tui/terminal.h"

#define MAX_CHARACTERS 4096

struct input {
	VEC(wchar_t) characters;
	size_t cursor;
};

static void input__insert(struct input *input, wchar_t character)
{
	if (input->characters.len < MAX_CHARACTERS && wcwidth(character) >= 0)
		vec__splice(&input->characters, input->cursor++, 0, &character, 1);
}

static void input__erase_back(struct input *input, size_t count)
{
	input->cursor -= count;
	vec__remove(&input->characters, input->cursor, count);
}

static void input__edit(struct input *input, int key)
{
	bool at_end = input->cursor == input->characters.len;

	if (key == PRESS_BACKSPACE)
		input__erase_back(input, input->cursor > 0);
	else if (key == CONTROL('U'))
		input__erase_back(input, input->cursor);
	else if (key == PRESS_DELETE)
		vec__remove(&input->characters, input->cursor, !at_end);
	else if (key == PRESS_LEFT)
		input->cursor -= input->cursor > 0;
	else if (key == PRESS_RIGHT)
		input->cursor += !at_end;
	else if (key == PRESS_HOME || key == CONTROL('A'))
		input->cursor = 0;
	else if (key == PRESS_END || key == CONTROL('E'))
		input->cursor = input->characters.len;
	else if (key >= ' ' && key < PRESS_UP)
		input__insert(input, key);
}

/* The first `count` characters. */
static char *input__text(const struct input *input, size_t count)
{
	char *text = alloc__zeroed(count + 1, MB_LEN_MAX);
	const wchar_t *characters = input->characters.at;

	if (count)
		wcsnrtombs(text, &characters, count, count * MB_LEN_MAX, &(mbstate_t){ 0 });
	return text;
}

static void draw_prompt(struct browser *browser, const char *label, const struct input *input)
{
	struct terminal *terminal = browser__terminal(browser);
	struct place size = terminal__size(terminal);
	OWNED(free) char *text = input__text(input, input->characters.len);
	OWNED(free) char *before = input__text(input, input->cursor);
	CLEANUP(line__free) struct line line = { 0 };

	browser__draw(browser, &line);
	line__format(&line, STYLE_BOLD, "%s: ", label);

	size_t cursor = line.used + text__width(before);
	size_t skip = cursor - MIN(cursor, size.column - MIN(size.column, 3));
	line__text(&line, STYLE_PLAIN, text);
	terminal__paint(terminal, (struct place){ size.row - 1 }, &line, skip);
	terminal__show(terminal, &(struct place){ size.row - 1, cursor - skip });
}

char *browser__prompt(struct browser *browser, const char *label)
{
	struct input input = { 0 };
	int key = browser__terminal(browser) ? PRESS_NONE : PRESS_QUIT;

	while (key != PRESS_ENTER && key != PRESS_ESCAPE && key != PRESS_QUIT) {
		input__edit(&input, key);
		draw_prompt(browser, label, &input);
		key = browser__read_key(browser);
	}

	char *text = key == PRESS_ENTER ? input__text(&input, input.characters.len) : NULL;
	vec__free(&input.characters);
	return text;
}

/* A line of the menu's box: `middle` is NULL in its top and its bottom. */
static void put_box_line(struct line *line, const char *left, const char *middle, enum style style,
			 size_t width, const char *right)
{
	line__clear(line);
	line__text(line, STYLE_ACCENT, left);
	if (middle) {
		line__text(line, style, " ");
		line__field(line, style, middle, width);
		line__text(line, style, " ");
	}
	while (line->used < width + 3)
		line__text(line, STYLE_ACCENT, "─");
	line__text(line, STYLE_ACCENT, right);
}

static void draw_menu(struct browser *browser, const string_vec *items, struct list *list)
{
	struct terminal *terminal = browser__terminal(browser);
	struct place size = terminal__size(terminal);
	CLEANUP(line__free) struct line line = { 0 };
	size_t width = 0;

	vec__for_each(item, items)
		width = MAX(width, text__width(*item));
	width = MIN(width, MAX(size.column, 5) - 4);
	list__settle(list, MIN(items->len, MAX(size.row, 3) - 2));

	struct place place = { (size.row - MIN(size.row, list->height + 2)) / 2,
			       (size.column - MIN(size.column, width + 4)) / 2 };
	line__text(&line, STYLE_DIM, "Enter chooses, Esc goes back");
	browser__draw(browser, &line);
	put_box_line(&line, "┌", NULL, STYLE_PLAIN, width, "┐");
	terminal__paint(terminal, place, &line, 0);
	for (size_t i = list->top; place.row++, i < list->top + list->height; i++) {
		put_box_line(&line, "│", items->at[i],
			     i == list->selected ? STYLE_SELECTED : STYLE_PLAIN, width, "│");
		terminal__paint(terminal, place, &line, 0);
	}
	put_box_line(&line, "└", NULL, STYLE_PLAIN, width, "┘");
	terminal__paint(terminal, place, &line, 0);
	terminal__show(terminal, NULL);
}

int browser__menu(struct browser *browser, const string_vec *items)
{
	struct list list = { .len = items->len };

	while (browser__terminal(browser)) {
		draw_menu(browser, items, &list);

		int key = browser__read_key(browser);
		if (key == PRESS_ENTER || key == PRESS_RIGHT)
			return list.selected;
		if (key == PRESS_ESCAPE || key == PRESS_LEFT || key == 'q' || key == PRESS_QUIT)
			return -1;
		if (key == PRESS_UP || key == 'k' || key == PRESS_WHEEL_UP)
			list__move(&list, -1);
		if (key == PRESS_DOWN || key == 'j' || key == PRESS_WHEEL_DOWN)
			list__move(&list, 1);
		if (key == PRESS_HOME || key == PRESS_PAGE_UP)
			list.selected = 0;
		if (key == PRESS_END || key == PRESS_PAGE_DOWN)
			list.selected = list.len;
	}
	return -1;
}
