/* The profiles that a diff compares, and what of one answers to what of another. */
#pragma once

#include "profile/view.h"

struct run {
	/* What the user called it. */
	char *name;
	struct profile *profile;
	/* The runs of one side are repeats. Side zero is the old one, and sides come in order. */
	u32 side;
	/* Folded text: stacks of names with counts, but no events, periods, times or binaries. */
	bool folded;
	/* To match folded text: whether inlined functions take the place of theirs, or are none. */
	enum {
		INLINES_AS_VIEWED,
		INLINES_AS_SYMBOLS,
		INLINES_HIDDEN
	} inlines;
	/* In place of the view's, if there are any. */
	time_range_vec times;
	/* If its main executable was renamed to pair with another: from what, and to what. */
	const char *executable, *executable_alias;
};

/* Owns the names, profiles and times. */
typedef VEC(struct run) run_vec;

void runs__free(run_vec *runs);

/*
 * Rewrites the profiles so that what is the same thing in two of them has the same name, and makes
 * the view's filter follow. Call it once, before any diff is made.
 */
void runs__align_names(run_vec *runs, struct view *view);
/* The view as it applies to one run. It borrows from both. */
struct view run__view(const struct run *run, const struct view *view);

/* The run whose events are looked for in the others. */
const struct run *runs__leader(const run_vec *runs);
/*
 * Writes the event of each run that answers to one of the leader's. Returns a run that has no such
 * event, or NULL.
 */
const struct run *runs__match_event(const run_vec *runs, event_id event, event_id *matches);

/* A run of folded text among others that are not, or NULL. */
const struct run *runs__odd_folded(const run_vec *runs);

const char *run__event_name(const struct run *run, event_id event);
