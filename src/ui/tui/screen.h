/*
 * What every screen of the browser is: a title, some more lines of head, a list of lines that are
 * made only when they are needed, and a table of actions that gives both its keys and its help.
 * The browser does the rest: moving, scrolling, searching, help, resizing and going back.
 *
 * A screen's own struct starts with a `struct screen`, and SCREEN_AS leads from one to the other.
 */
#pragma once

#include "profile/profile.h"
#include "ui/tui/keys.h"
#include "ui/tui/line.h"
#include "ui/tui/list.h"

struct screen {
	const struct screen_type *type;
	struct browser *browser;
	struct list list;
	/* The terminal's size, as of the drawing that is under way. */
	size_t width, height;
	/* What was last searched for, or NULL. The browser frees it. */
	char *search;
	/* A key has been pressed on it while it had lines. */
	bool touched;
};

#define SCREEN_AS(type, screen) ((type *)(screen))

struct action {
	/* A screen's keys hide the common ones. */
	int keys[3];
	void (*run)(struct screen *screen);
	const char *help;
	/* A word for the bottom line, for the few keys that belong there; or NULL. */
	const char *hint;
	/* It only moves in the list, and so need not wait for long work. */
	bool moves;
};

struct screen_type {
	/* The heading of its keys in the help. */
	const char *name;
	/* Ends with one that has no `run`. */
	const struct action *actions;

	/* Makes a line above the list, or returns false past the last. Line zero is the title. */
	bool (*head)(struct screen *screen, size_t index, struct line *line);
	/* Makes a line of the list. The browser highlights the selected one. */
	void (*line)(struct screen *screen, size_t index, struct line *line);
	/* Frees all of the screen's own struct. */
	void (*free)(struct screen *screen);

	/* The rest are optional. Undoes a step within the screen; if false, Esc closes it. */
	bool (*back)(struct screen *screen);
	/*
	 * In `top`: browser__profile is a new one, in which only events have kept their ids. The
	 * old one is freed once every screen has been told. A function whose samples have all
	 * decayed is not in the new one, and may be back in the next. See list__follow.
	 */
	void (*refresh)(struct screen *screen);
	/* The selected line is not to be highlighted. */
	bool own_highlight;
	/* The last line of the head names the columns, and so scrolls sideways with them. */
	bool has_columns;
};

/* The keys of every screen; and those that it has in `top`. */
extern const struct action common_actions[], live_actions[];

/* For a screen with a search of its own: prompts for `search`. False after Esc. */
bool screen__ask_search(struct screen *screen);
/* Of the top screen. */
void screen__close(struct screen *screen);
