/* Writes lines that fit a terminal, and colours shares on one. */
#pragma once

#include "base/text.h"

struct pen {
	FILE *out;
	/* TEXT_UNLIMITED unless it is a terminal. */
	size_t width;
	bool colour;
	/* The columns taken on this line, and the spaces owed before anything more. */
	size_t used, spaces;
};

struct pen pen__for(FILE *out);

/* Spaces at the end of a line are never written. */
void pen__space(struct pen *pen, size_t count);
/* Writes no more than `limit` columns, nor more than the line has left. Returns how many. */
size_t pen__text(struct pen *pen, const char *text, size_t limit);
void pen__format(struct pen *pen, const char *format, ...) __printf(2, 3);
/* Writes `text` in the colour for `percent`. */
void pen__share(struct pen *pen, const char *text, double percent);
void pen__end_line(struct pen *pen);
