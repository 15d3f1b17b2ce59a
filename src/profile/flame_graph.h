/* Merging stacks by name: into sorted order, or into the boxes of a flame graph. */
#pragma once

#include "profile/flame_paths.h"

#define BOX_ROOT 0

struct box {
	u32 name, parent, depth;
	/* Its paths; and the bytes that they all start with, up to and with its name. */
	u32 first, end, prefix;
	/* With all that is in it, also what got no box. */
	struct count count;
	/* The period to the left of it. */
	u64 start;
};

enum box_order {
	BOXES_BY_NAME,
	BOXES_HEAVIEST_FIRST,
};

struct flame_graph {
	struct flame_paths paths;
	/* Depth first: all samples, then their commands, then their stacks from the root. */
	VEC(struct box) boxes;
	/* By path: the deepest box that holds it. */
	u32 *box_of;
};

/* Sorts by the texts of names, from the root. Paths that read alike are then neighbours. */
void flame_paths__sort(struct flame_paths *paths);

/* Makes the `most` heaviest boxes, once, after the paths have been added. It reorders those. */
void flame_graph__grow(struct flame_graph *graph, size_t most, enum box_order order);
void flame_graph__free(struct flame_graph *graph);

static inline const char *flame_graph__text(const struct flame_graph *graph, const struct box *box)
{
	return flame_paths__text(&graph->paths, box->name);
}

static inline enum flame_kind flame_graph__kind(const struct flame_graph *graph,
						const struct box *box)
{
	return graph->paths.names.at[box->name].kind;
}
