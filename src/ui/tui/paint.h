/* Lays a screen out on the terminal: its head, the part of its list that is in sight, and a footer.
 */
#pragma once

#include "ui/tui/live.h"
#include "ui/tui/screen.h"
#include "ui/tui/terminal.h"

struct footer {
	/* It ends with the first of these that is not NULL, or else with hints. The line is used
	 * up. */
	struct line *line;
	const char *message;
	bool is_error;
	/* NULL but in `top`. */
	const struct live *live;
};

/* Tells the screen its size, and settles its list. */
void paint_screen(struct terminal *terminal, struct screen *screen, struct footer footer);
