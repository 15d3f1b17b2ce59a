/* The browser: a stack of screens on one terminal, and what it does for them. */
#pragma once

#include "base/error.h"
#include "ui/tui/live.h"
#include "ui/tui/screen.h"

struct terminal;

/* The profile must outlive it. The terminal is not touched before it starts. */
struct browser *browser__new(const struct profile *profile);
/* For `top`: shows each profile that `feed` gives. */
struct browser *browser__new_live(struct feed *feed);
void browser__free(struct browser *browser);
DEFINE_OWNED(struct browser, browser__free)

/* Whether standard output is a terminal that can show the browser. */
bool browser__is_possible(void);
/* Takes the terminal, which is restored on every way out. Called early, it lets long work show. */
__must_check struct error *browser__start(struct browser *browser);
/* Starts, unless it has, and runs until the last screen is closed. */
__must_check struct error *browser__run(struct browser *browser);

/* Takes over a screen that has its `type` set, and shows it on top of the others. */
void browser__push(struct browser *browser, struct screen *screen);
/* Closes and frees the top screen. */
void browser__pop(struct browser *browser);
size_t browser__depth(const struct browser *browser);
void browser__quit(struct browser *browser);

const struct profile *browser__profile(const struct browser *browser);
/* NULL but in `top`. */
struct live *browser__live(struct browser *browser);

/* Has `top` read the DWARF that a view needs. A screen says so anew at each refresh. */
void browser__uses(struct browser *browser, const struct view *view);

/* A message for the bottom line, until the next key. */
void browser__say(struct browser *browser, const char *format, ...) __printf(2, 3);
/* Says the message of `error` and frees it. Returns whether there was one. */
bool browser__failed(struct browser *browser, struct error *error);

/* No refresh comes during any of the following. */

/* Reads a line, for the caller to free; or NULL after Esc. */
char *browser__prompt(struct browser *browser, const char *label);
/* The index of the item that the user chose, or -1. */
int browser__menu(struct browser *browser, const string_vec *items);
/*
 * Calls `work` on another thread, and waits for it. If that takes long, the bottom line says what
 * is being done, as in "sorting". Keys wait their turn. `work` must not call the browser.
 */
void browser__work(struct browser *browser, const char *doing, void (*work)(void *context),
		   void *context);

/* The same, for work that leaves the top screen as it is: the user may move in that meanwhile. */
void browser__work_beside(struct browser *browser, const char *doing, void (*work)(void *context),
			  void *context);

/* The rest is for the above. The next key, or PRESS_NONE when it is time to draw again. */
int browser__read_key(struct browser *browser);
/* Takes the keys that are there, to act on later; or at once, if they may. Returns whether so. */
bool browser__take_keys(struct browser *browser, bool may_move);
/* Draws the top screen, and uses up `bottom` as the last line unless that is NULL. */
void browser__draw(struct browser *browser, struct line *bottom);
/* NULL unless it is running. */
struct terminal *browser__terminal(const struct browser *browser);
