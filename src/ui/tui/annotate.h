/* What the screen of an annotation shares with its actions. */
#pragma once

#include "ui/tui/annotate_screen.h"

struct annotate_screen {
	struct screen screen;
	struct annotate_setup setup;
	struct annotation *annotation;
	struct page page;
	/* The place among the hot lines of the one that was last gone to. */
	size_t rank;
	/* The instructions from which jumps have been followed. */
	u32_vec trail;
	/* It was reached from another function. */
	bool called;
};

#define SELF(screen) SCREEN_AS(struct annotate_screen, screen)

extern const struct action annotate_actions[];

/* For after a change of the style, or of the counts. */
void annotate_screen__lay_out(struct annotate_screen *self);
/* These select a line, in the middle: that of an instruction, and one of the hot ones. */
void annotate_screen__go_to(struct annotate_screen *self, u32 instruction);
void annotate_screen__go_to_rank(struct annotate_screen *self, size_t rank);
/* Opens the function at an address outside this one, or says why it cannot. */
void annotate_screen__leave_for(struct annotate_screen *self, u64 address);
bool annotate_screen__back(struct screen *screen);
