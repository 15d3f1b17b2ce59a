/* A histogram as the browser needs it: with its columns, and with what is made of it on demand. */
#pragma once

#include "profile/chains.h"
#include "profile/digest.h"
#include "ui/text/hist_table.h"

typedef VEC(struct chain_node) chain_node_vec;

struct merged_chains {
	KEY(entry_id leaf;)
	chain_node_vec nodes;
};

struct sheet {
	/* A shallow copy: what its filter points to must outlive the sheet. */
	struct view view;
	struct hist *hist;
	/* What the histogram is of, or NULL if that is the profile itself. */
	const struct digest *digest;
	/*
	 * By entry: a hash of its keys and those of its ancestors. Unlike an id, such a path means
	 * the same in the next profile, and in another view with the same keys.
	 */
	u64 *paths;
	/* Whether any stack has a caller. */
	bool has_chains;
	struct hist_table table;
	TABLE(struct merged_chains) merged;
};

/* `digest` is that of the profile, or NULL. */
struct sheet *sheet__new(const struct profile *profile, const struct digest *digest,
			 const struct view *view, event_id event, struct column_choice columns);
void sheet__free(struct sheet *sheet);
/* Fits the columns to a screen. */
void sheet__lay_out(struct sheet *sheet, size_t width);

double sheet__share(const struct sheet *sheet, entry_id id);
/* The chains of a leaf. One that is itself below the view's limit gets a limit of its own. */
chain_node_vec sheet__chains(struct sheet *sheet, entry_id leaf);

/* The path of a function that hangs from `parent`. */
u64 path__to_symbol(u64 parent, const struct profile *profile, symbol_id id);

/* What most of an entry's samples have. */
symbol_id sheet__main_symbol(const struct sheet *sheet, entry_id id);
context_id sheet__main_context(const struct sheet *sheet, entry_id id);
