/* The terminal, through ncurses, which no other file sees. There can be one at a time. */
#pragma once

#include "base/error.h"
#include "ui/tui/keys.h"
#include "ui/tui/line.h"

struct terminal;

struct place {
	size_t row, column;
};

/* Why standard output cannot show a browser; NULL if it can. */
__must_check struct error *terminal__check(void);
/* From here on, the terminal is restored at exit, and before a signal ends the process. */
__must_check struct error *terminal__open(struct terminal **terminal);
void terminal__close(struct terminal *terminal);
DEFINE_OWNED(struct terminal, terminal__close)

/* The rows and the columns. */
struct place terminal__size(const struct terminal *terminal);
void terminal__erase(struct terminal *terminal);
/* Paints a line but for its first `skip` columns. One that does not fit ends in "..". */
void terminal__paint(struct terminal *terminal, struct place place, struct line *line, size_t skip);
/* Sends what has been painted. `cursor` is NULL to hide that. */
void terminal__show(struct terminal *terminal, const struct place *cursor);
/* Has the next terminal__show send everything, for when another program has written there. */
void terminal__distrust(struct terminal *terminal);

/* The next key; PRESS_NONE if there is none yet. */
int terminal__read(struct terminal *terminal);
/* Waits a while for a key or a change of size, or for `other`, unless it is -1, to be readable. */
void terminal__wait(struct terminal *terminal, int other);
/* As the help spells it. */
const char *key__name(int key, char buffer[static 8]);
