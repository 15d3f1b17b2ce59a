#include "profile/diff_runs.h"

#include "profile/off_cpu.h"

/* What may follow the last colon of an event's name, or the last slash. */
#define MODIFIERS "ukhIGHpPSDWeb"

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

/* The end of an event's name from the mark before its modifiers, which may be nothing. */
static const char *event_suffix(const char *name)
{
	const char *last = strrchr(name, ':') ?: strrchr(name, '/');

	return last && !last[1 + strspn(last + 1, MODIFIERS)] ? last : name + strlen(name);
}

static bool event_counts_in(const char *name, char mode)
{
	return strchr(event_suffix(name), mode) || !strpbrk(event_suffix(name), "ukh");
}

bool events_count_alike(const char *name, const char *other)
{
	return event_counts_in(name, 'u') == event_counts_in(other, 'u') &&
	       event_counts_in(name, 'k') == event_counts_in(other, 'k');
}

/* What an event counts: its name without modifiers or rate, and in one spelling. */
static char *event_stem(const char *name)
{
	static const char *const synonyms[][2] = {
		{ "task-clock", "cpu-clock" },	       { "cpu-cycles", "cycles" },
		{ "faults", "page-faults" },	       { "cs", "context-switches" },
		{ "branch-instructions", "branches" }, { "migrations", "cpu-migrations" },
	};
	const char *end = strstr(name, "/period=") ?: strstr(name, "/freq=");

	/* The rate says nothing of what is counted, but a further term may. */
	if (!end || strchr(end, ','))
		end = event_suffix(name);

	OWNED(free) char *stem = alloc__prefix(name, end - name);

	array__for_each(pair, synonyms) {
		if (!strcmp(stem, (*pair)[0]))
			return alloc__string((*pair)[1]);
	}
	return TAKE(stem);
}

bool event_counts_time(const char *name)
{
	OWNED(free) char *stem = event_stem(name);

	return !strcmp(stem, "cpu-clock") || event_has_waits(stem);
}

const char *run__event_name(const struct run *run, event_id event)
{
	return profile__text(run->profile, run->profile->events.at[event].name);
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
	for (*found = EVENT_FIRST; *found < run->profile->events.len; ++*found) {
		if (!strcmp(run__event_name(run, *found), name))
			return true;
	}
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
