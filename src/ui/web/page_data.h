/* The JSON in a page. model.js reads it, and says what its fields are. */
#pragma once

#include <stdio.h>

#include "base/clock.h"
#include "profile/diff.h"
#include "profile/flame_graph.h"

/* The time that a profile's rows should be told apart by, where they have no slots of their own. */
#define PAGE_DATA_TIME_STEP (10 * MILLISECOND)

struct graph_facts {
	const char *label;
	enum diff_unit unit;
	bool per_second;
	/* In a comparison: how many of the first sources are the old side. Otherwise zero. */
	u32 old_sources;
	/* Whether the total changed by more than noise. */
	bool significant;
	u64 lost;
};

/* Writes `before`, and a string that nothing in can end the element that holds it. */
void page_data__string(FILE *out, const char *before, const char *text);
/* Grows a graph that has its paths, and writes it. */
void page_data__graph(FILE *out, struct flame_graph *graph, const struct graph_facts *facts);
