/* The call chains of one entry, merged into a tree. Made only for the entries that are shown. */
#pragma once

#include "profile/hist.h"

struct chain_node {
	symbol_id symbol;
	/* Of the entry's first frames: zero. */
	u32 depth;
	/* The chains through this node, and those that end here. */
	struct count count, ending;
	/* The period of its parent, or of the entry. */
	u64 parent_period;
	/* Among the siblings that are shown. */
	bool last;
};

struct chains {
	const struct hist *hist;
	/* Depth first, heaviest first, without the branches below the view's limit. */
	VEC(struct chain_node) nodes;
	struct chain_work *work;
};

/* One `chains` serves for entry after entry. */
void chains__init(struct chains *chains, const struct hist *hist);
void chains__free(struct chains *chains);
void chains__merge(struct chains *chains, entry_id leaf);

/* The share that a node is shown with, in percent. */
double chains__share(const struct chains *chains, const struct chain_node *node);
