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

/* Whether its name has `text`, in any case. The root never matches, and nothing matches NULL. */
bool flames__matches(const struct flames *flames, const struct box *box, const char *text);
/* A sample counts once, however many of its frames match. */
u64 flames__matched_period(const struct flames *flames, const char *text);
/* Goes round the matches, from heavy to light or back, on from any box. BOX_ROOT if there are none.
 */
u32 flames__next_match(const struct flames *flames, const char *text, u32 from, bool forwards);
