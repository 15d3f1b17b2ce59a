/*
 * The histogram of one event. Entries form a tree with a level for each sort key: a hierarchy
 * shows all of the tree and a flat table only its leaves, so the two cannot disagree.
 */
#pragma once

#include "profile/view.h"

typedef enum entry_id {
	ENTRY_ROOT
} entry_id;

/* A row that counts in an entry. */
struct member {
	u32 row : 31;
	/* It is one of the entry's own samples. */
	u32 self : 1;
	/* The first and last frames, from the leaf, that belong to the entry. */
	u16 innermost, outermost;
};

/* The root has the sums of all that is shown. */
struct entry {
	/* `level` is the index of the key that `value` is of. */
	KEY(u64 value; entry_id parent; u32 level;)
	struct count self;
	/* With the samples that have it further up their stack, if the view has children. */
	struct count total;
	u64 mode_periods[MODES];
	/* The last rows that `self` and `total` have, plus one: a row counts once, however deep the
	 * recursion. */
	u32 last_own_row, last_row;
	/* Of a leaf, if the view has chains. */
	VEC(struct member) members;
};

struct hist {
	const struct profile *profile;
	const struct view *view;
	event_id event;
	/* What shares are taken of. */
	struct count whole;
	/* The time that it covers, in nanoseconds; zero if that is not known. */
	u64 duration;
	TABLE(struct entry) entries;
	/* The entries to show, in order. In a hierarchy, each comes before its children. */
	VEC(entry_id) lines;
};

/* The profile and the view must outlive the histogram, unchanged. */
struct hist *hist__new(const struct profile *profile, const struct view *view, event_id event);
void hist__free(struct hist *hist);
DEFINE_OWNED(struct hist, hist__free)

/* The value of the key at `level`, which is the entry's own or one above it. */
u64 hist__value(const struct hist *hist, entry_id id, size_t level);
const char *hist__text(const struct hist *hist, entry_id id, size_t level,
		       struct key_buffer *buffer);

static inline bool hist__is_leaf(const struct hist *hist, entry_id id)
{
	return hist->entries.at[id].level + 1 == hist->view->order.len;
}
