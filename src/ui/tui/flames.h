/* A flame graph as its screen needs it. */
#pragma once

#include "profile/flame_graph.h"
#include "profile/hist.h"

struct flames {
	struct view view;
	/* By command. */
	struct hist *hist;
	/* Heaviest first. */
	struct flame_graph graph;
	/* By depth: its boxes, from left to right. */
	VEC(u32_vec) levels;
};

/* Of the samples that the view's filter shows. */
struct flames *flames__new(const struct profile *profile, const struct view *view, event_id event);
void flames__free(struct flames *flames);

/* The function of the box's heaviest stack. SYMBOL_UNKNOWN for the root and for a command. */
symbol_id flames__symbol(const struct flames *flames, u32 id);
/* Whether `box` is `outer`, or is in it. */
bool flames__holds(const struct flames *flames, u32 outer, u32 box);
/* The box of `flames` that is `box` of `other`, or else the nearest that holds it. */
u32 flames__find(const struct flames *flames, const struct flames *other, u32 box);
