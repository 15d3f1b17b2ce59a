/* The jumps within a function, drawn as arrows in lanes to the left of its instructions. */
#pragma once

#include "symbols/listing.h"

#define ARROWS_MAX_LANES 6

struct arrows {
	/* By instruction, and one more. */
	struct arrow_row *rows;
	u32 lanes;
	/* Some jumps have no lane, for want of room. */
	bool crowded;
};

/* One column of the drawing. */
struct stroke {
	const char *glyph;
	bool lit;
};

struct arrow_view {
	/* Of this instruction, or of the room just above it. */
	u32 instruction;
	bool above;
	/* Keep a lane for the chosen jump, if it has none. */
	bool spare_lane;
	/* An instruction whose jump, if it has one, is lit; or LISTING_NOWHERE. */
	u32 chosen;
};

void arrows__init(struct arrows *arrows, const struct listing *listing);
void arrows__free(struct arrows *arrows);

/* Returns how many strokes, which depends only on `spare_lane`. */
size_t arrows__draw(const struct arrows *arrows, struct arrow_view view,
		    struct stroke strokes[static ARROWS_MAX_LANES + 2]);
