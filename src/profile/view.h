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
};

static inline bool view__uses_inlines(const struct view *view)
{
	return !view->filter.scope.no_inlines &&
	       (view->chain_style != CHAINS_NONE || view->children || view->filter.parent);
}
