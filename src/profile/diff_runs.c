#include "profile/diff_runs.h"

#include "profile/event_kind.h"

void runs__free(run_vec *runs)
{
	vec__for_each(run, runs) {
		free(run->name);
		vec__free(&run->times);
		profile__free(run->profile);
	}
	vec__free(runs);
}

struct view run__view(const struct run *run, const struct view *view)
{
	size_t level = sort_order__level(&view->order, sort_key__find("symbol"));
	struct view own = *view;

	if (run->inlines == INLINES_AS_SYMBOLS && level < own.order.len)
		own.order.levels[level].key = sort_key__find("inlined");
	own.filter.scope.no_inlines |= run->inlines == INLINES_HIDDEN;
	if (run->times.len)
		own.filter.times = run->times;
	return own;
}

const struct run *runs__leader(const run_vec *runs)
{
	vec__for_each(run, runs) {
		if (!run->folded)
			return run;
	}
	return runs->at;
}

const struct run *runs__odd_folded(const run_vec *runs)
{
	vec__for_each(run, runs) {
		if (run->folded && !runs__leader(runs)->folded)
			return run;
	}
	return NULL;
}

const char *run__event_name(const struct run *run, event_id event)
{
	return profile__event_name(run->profile, event);
}

/* How many events of the run have the stem of `name`. `*found` is the last of them. */
static size_t count_kin(const struct run *run, const char *name, event_id *found)
{
	OWNED(free) char *wanted = event_stem(name);
	size_t count = 0;

	for (event_id event = EVENT_FIRST; event < run->profile->events.len; event++) {
		OWNED(free) char *stem = event_stem(run__event_name(run, event));

		if (!strcmp(stem, wanted)) {
			*found = event;
			count++;
		}
	}
	return count;
}

static bool find_event(const struct run *run, const struct run *leader, const char *name,
		       event_id *found)
{
	*found = profile__find_event(run->profile, name);
	if (*found < run->profile->events.len)
		return true;
	/* cycles:P answers to cycles, but neither cycles:u nor cycles:k does if both are there. */
	return count_kin(leader, name, found) == 1 && count_kin(run, name, found) == 1;
}

const struct run *runs__match_event(const run_vec *runs, event_id event, event_id *matches)
{
	const struct run *leader = runs__leader(runs);

	vec__for_each(run, runs) {
		event_id *match = &matches[run - runs->at];

		if (run->folded)
			*match = EVENT_FIRST;
		else if (!find_event(run, leader, run__event_name(leader, event), match))
			return run;
	}
	return NULL;
}
