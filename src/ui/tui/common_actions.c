#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/output.h"
#include "ui/tui/terminal.h"
#include "ui/tui/text_screen.h"

#define WHEEL_LINES 3
#define MAX_PRINTS 1000

static void up(struct screen *screen)
{
	list__move(&screen->list, -1);
}

static void down(struct screen *screen)
{
	list__move(&screen->list, 1);
}

static void page_up(struct screen *screen)
{
	list__scroll(&screen->list, -(s64)screen->list.height);
}

static void page_down(struct screen *screen)
{
	list__scroll(&screen->list, screen->list.height);
}

static void wheel_up(struct screen *screen)
{
	list__scroll(&screen->list, -WHEEL_LINES);
}

static void wheel_down(struct screen *screen)
{
	list__scroll(&screen->list, WHEEL_LINES);
}

static void home(struct screen *screen)
{
	screen->list.selected = screen->list.left = 0;
}

static void end(struct screen *screen)
{
	list__move(&screen->list, screen->list.len);
}

static void back(struct screen *screen)
{
	if (screen->type->back && screen->type->back(screen))
		return;
	if (browser__depth(screen->browser) > 1)
		browser__pop(screen->browser);
	else
		browser__say(screen->browser, "This is the first screen; q quits");
}

static void left(struct screen *screen)
{
	if (screen->list.left)
		screen->list.left -= MIN(screen->list.left, screen->width / 2);
	else
		back(screen);
}

/* Only while a line in sight has more to show. */
static void right(struct screen *screen)
{
	struct list *list = &screen->list;
	CLEANUP(line__free) struct line line = { 0 };

	for (size_t i = list->top; i < MIN(list->len, list->top + list->height); i++) {
		line__clear(&line);
		screen->type->line(screen, i, &line);
		if (line.used > list->left + screen->width) {
			list->left += screen->width / 2;
			return;
		}
	}
}

/* Goes round from the selection, forwards or backwards. */
static void find(struct screen *screen, bool forwards)
{
	struct list *list = &screen->list;
	CLEANUP(line__free) struct line line = { 0 };

	if (!screen->search) {
		browser__say(screen->browser, "Nothing has been searched for; / does that");
		return;
	}
	for (size_t step = 1; step <= list->len; step++) {
		size_t index = (list->selected + (forwards ? step : list->len - step)) % list->len;

		line__clear(&line);
		screen->type->line(screen, index, &line);
		if (strcasestr(line__string(&line), screen->search)) {
			list__centre(list, index);
			return;
		}
	}
	browser__say(screen->browser, "No line has '%s'", screen->search);
}

static void next_match(struct screen *screen)
{
	find(screen, true);
}

static void previous_match(struct screen *screen)
{
	find(screen, false);
}

bool screen__ask_search(struct screen *screen)
{
	OWNED(free) char *text = browser__prompt(screen->browser, "Search");

	if (!text)
		return false;
	free(screen->search);
	screen->search = *text ? TAKE(text) : NULL;
	return true;
}

static void search(struct screen *screen)
{
	if (screen__ask_search(screen) && screen->search)
		next_match(screen);
}

static void print_line(FILE *out, struct line *line)
{
	while (line->bytes.len && vec__last(&line->bytes) == ' ')
		line->bytes.len--;
	fprintf(out, "%s\n", line__string(line));
	line__clear(line);
}

struct printing {
	struct screen *screen;
	FILE *out;
};

static void print_lines(void *context)
{
	const struct printing *printing = context;
	struct screen *screen = printing->screen;
	CLEANUP(line__free) struct line line = { 0 };

	for (size_t i = 0; screen->type->head(screen, i, &line); i++)
		print_line(printing->out, &line);
	line__clear(&line);
	for (size_t i = 0; i < screen->list.len; i++) {
		screen->type->line(screen, i, &line);
		print_line(printing->out, &line);
	}
}

/* Never over a file that is there, nor through a link. */
static void print(struct screen *screen)
{
	struct printing printing = { screen, NULL };
	char path[32];

	errno = EEXIST;
	for (int number = 0; !printing.out && errno == EEXIST && number < MAX_PRINTS; number++) {
		snprintf(path, sizeof(path), "bpfprof.hist.%d", number);

		int fd = output__create(AT_FDCWD, path, DEFFILEMODE);
		printing.out = fd < 0 ? NULL : alloc__check(fdopen(fd, "w"));
	}
	if (printing.out) {
		browser__work(screen->browser, "Printing", print_lines, &printing);

		bool failed = ferror(printing.out);
		if (!fclose(printing.out) && !failed) {
			browser__say(screen->browser, "Printed to %s", path);
			return;
		}
	}
	browser__failed(screen->browser,
			error__new("cannot write %s: %m; start in another folder", path));
}

static void redraw(struct screen *screen)
{
	terminal__distrust(browser__terminal(screen->browser));
}

void screen__close(struct screen *screen)
{
	browser__pop(screen->browser);
}

static void quit(struct screen *screen)
{
	browser__quit(screen->browser);
}

const struct action common_actions[] = {
	{ { PRESS_UP, 'k' }, up, "up a line", .moves = true },
	{ { PRESS_DOWN, 'j' }, down, "down a line", .moves = true },
	{ { PRESS_PAGE_UP }, page_up, "up a page", .moves = true },
	{ { PRESS_PAGE_DOWN, ' ' }, page_down, "down a page", .moves = true },
	{ { PRESS_WHEEL_UP }, wheel_up, "scroll up", .moves = true },
	{ { PRESS_WHEEL_DOWN }, wheel_down, "scroll down", .moves = true },
	{ { PRESS_HOME }, home, "the first line", .moves = true },
	{ { PRESS_END }, end, "the last line", .moves = true },
	{ { PRESS_RIGHT }, right, "scroll right, to the rest of long lines", .moves = true },
	{ { PRESS_LEFT }, left, "scroll left; from there, go back" },
	{ { '/' }, search, "search" },
	{ { 'n' }, next_match, "the next match" },
	{ { 'N' }, previous_match, "the match before" },
	{ { 'P' }, print, "print all lines to the file bpfprof.hist.N" },
	{ { CONTROL('L') }, redraw, "draw the screen anew" },
	{ { '?', 'h', PRESS_F1 }, text_screen__open_help, "this help" },
	{ { PRESS_ESCAPE }, back, "go back" },
	{ { 'q' }, screen__close, "close this screen; on the first, quit" },
	{ { 'Q', CONTROL('C') }, quit, "quit" },
	{ { 0 } },
};

static void toggle_zeroing(struct screen *screen)
{
	struct feed *feed = browser__live(screen->browser)->feed;

	feed__set_zeroing(feed, !feed__is_zeroing(feed));
}

static void toggle_frozen(struct screen *screen)
{
	struct live *live = browser__live(screen->browser);

	live->frozen = !live->frozen;
}

const struct action live_actions[] = {
	{ { 'z' }, toggle_zeroing, "zero the counts at each refresh, or let them decay again" },
	{ { 'f' }, toggle_frozen, "freeze the screen, or go on" },
	{ { 0 } },
};
