/* The boxes of a flame graph: all samples, then their commands, then their stacks from the root. */
#pragma once

#include "profile/hist.h"

#define BOX_ROOT 0

struct box {
	/* The profile's. */
	const char *name;
	/* SYMBOL_UNKNOWN in the root and in a command. */
	symbol_id symbol;
	u32 parent, depth;
	/* See struct sheet. */
	u64 path;
	/* The period to the left of it. */
	u64 start;
	struct count count;
};

struct flames {
	struct view view;
	/* By command. */
	struct hist *hist;
	/* Depth first, heaviest first. Those that are far too thin to see are left out. */
	VEC(struct box) boxes;
	/* By depth: its boxes, from left to right. */
	VEC(u32_vec) levels;
};

/* Of the samples that the view's filter shows. */
struct flames *flames__new(const struct profile *profile, const struct view *view, event_id event);
void flames__free(struct flames *flames);

/* Whether `box` is `outer`, or is in it. */
bool flames__holds(const struct flames *flames, u32 outer, u32 box);
/* The box of `flames` that is `box` of `other`, or else the nearest that holds it. */
u32 flames__find(const struct flames *flames, const struct flames *other, u32 box);
