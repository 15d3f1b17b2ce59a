/* Which samples a view shows. Names match exactly, and binaries and symbols are the leaf's. */
#pragma once

#include <regex.h>

#include "base/error.h"
#include "profile/time_range.h"

/* A view of the functions that call one, or that it calls. */
struct neighbours {
	/* NULL for an ordinary view. */
	const char *symbol;
	bool callees;
};

/* An empty list lets everything pass. All zeroes is no filter. */
struct filter {
	string_vec comms, dsos, symbols;
	u32_vec pids, tids, cpus;
	bool hide_nameless, kernel_only;
	/* Count an event's samples, though it has branches. */
	bool no_branches;
	/* The stack must hold that function. */
	struct neighbours neighbours;
	/* What the `parent` key looks for, and whether to drop the samples that lack it. */
	regex_t *parent;
	bool exclude_other;
	/* The stack must hold a match. */
	regex_t *through;
	time_range_vec times;
	struct stack_scope scope;
};

__must_check struct error *filter__set_parent(struct filter *filter, const char *pattern);
__must_check struct error *filter__set_through(struct filter *filter, const char *pattern);
void filter__free(struct filter *filter);

/* Whether the rows that count for an event are its branches, and not its samples. */
static inline bool filter__counts_branches(const struct filter *filter, const struct event *event)
{
	return event->fields & SAMPLE_BRANCHES && !filter->no_branches;
}

enum verdict {
	VERDICT_SHOWN,
	/* It still counts in the total that shares are taken of. */
	VERDICT_HIDDEN,
	VERDICT_OUTSIDE,
};

enum symbol_marks {
	SYMBOL_PASSES = 1,
	SYMBOL_IS_PARENT = 2,
	SYMBOL_IS_THROUGH = 4,
	SYMBOL_HAS_NEIGHBOURS = 8,
};

/* A filter, worked out for the names of one profile. */
struct sieve {
	const struct filter *filter;
	const struct profile *profile;
	/* By context, by slot (or NULL), and by symbol: an enum symbol_marks. */
	bool *context_passes, *slot_passes;
	u8 *symbol_marks;
	/* The marks that a stack must have somewhere, and all that are looked for in one. */
	u8 required, sought;
	/* The time that passes. */
	u64 duration;
};

void sieve__init(struct sieve *sieve, const struct filter *filter, const struct profile *profile);
void sieve__free(struct sieve *sieve);

/* Also finds the row's parent, if the filter has a pattern: see struct site. */
enum verdict sieve__judge(const struct sieve *sieve, const struct row *row, string_id *parent);
