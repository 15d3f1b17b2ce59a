/* How a profile is to be grouped and shown. */
#pragma once

#include "profile/filter.h"
#include "profile/sort_key.h"

enum chain_style {
	CHAINS_NONE,
	CHAINS_GRAPH,
	CHAINS_FRACTAL,
	CHAINS_FLAT,
	CHAINS_FOLDED,
};

enum chain_order {
	/* From the sampled function outwards. */
	CHAIN_CALLEE_FIRST,
	CHAIN_CALLER_FIRST,
};

/* What text shows for a branch of a chain. */
enum chain_value {
	CHAIN_PERCENT,
	CHAIN_PERIOD,
	CHAIN_COUNT,
};

struct view {
	struct sort_order order;
	struct filter filter;
	bool hierarchy, children;
	/* Shares are of what the filter shows, not of the whole. */
	bool relative;
	/* Rows, and branches of chains, below these percentages are left out. */
	double row_limit, chain_limit;
	enum chain_style chain_style;
	enum chain_order chain_order;
	enum chain_value chain_value;
	/* What the `time` key rounds down to, in nanoseconds. */
	u64 time_quantum;
};

/* What a profile must have. What is not wished for may be left out, which is quicker. */
struct input_wishes {
	/* `branches`: those that the samples have, if any; `fields` are what a key depends on. */
	bool stacks, inlines, lines, branches;
	/* Of the samples' own places. The kernel's list can take longer to read than the profile.
	 */
	bool no_kernel_names;
	/* Stacks are of use, but not worth making: a file that has them ready keeps them. */
	bool ready_stacks;
	enum sample_field fields;
	/* How finely rows are to be told apart by time, in nanoseconds; zero for not at all. */
	u64 time_step;
};

/* The order of chains that suits it, if the user has chosen none. */
static inline enum chain_order view__usual_chain_order(const struct view *view)
{
	const struct neighbours *neighbours = &view->filter.neighbours;

	return (neighbours->symbol ? neighbours->callees : view->children) ? CHAIN_CALLER_FIRST
									   : CHAIN_CALLEE_FIRST;
}

/* Those that any of its keys has. */
enum key_traits view__traits(const struct view *view);
/* What it takes to show this view. */
struct input_wishes view__wishes(const struct view *view);
/* What it takes to show any view with the same filter of times. */
struct input_wishes view__all_wishes(const struct view *view);
