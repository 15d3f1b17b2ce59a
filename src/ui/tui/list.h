/* Where a screen is in its lines: which one is selected, and which are in sight. */
#pragma once

#include "base/base.h"

/* A screen sets `len`, and may set `selected`. The rest is put right before each drawing. */
struct list {
	size_t len, selected;
	/* The first line and the first column in sight, and how many lines are. */
	size_t top, left, height;
	bool to_centre;
	/* A list that does not fit may end mid-screen, so that any line can be centred. */
	bool overhang;
};

/* Selects a line, and has it drawn in the middle. */
void list__centre(struct list *list, size_t index);
/* Selects a line, and has it drawn where the selection is now: for when lines have moved. */
void list__follow(struct list *list, size_t index);
/* Moves the selection; or the lines in sight, and the selection with them. */
void list__move(struct list *list, s64 lines);
void list__scroll(struct list *list, s64 lines);
/* Brings the selection into a sight of `height` lines. */
void list__settle(struct list *list, size_t height);
