/* A screen of text that does not change. */
#pragma once

#include "ui/tui/browser.h"

/* A line of `text` that starts with no space is a heading. Long ones are wrapped. */
void text_screen__open(struct screen *over, const char *title, const char *text);
/* The keys of `screen`, from its table of actions and the common one. */
void text_screen__open_help(struct screen *screen);
