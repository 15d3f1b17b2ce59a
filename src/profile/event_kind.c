#include "profile/event_kind.h"

#include "profile/off_cpu.h"

/* The end of an event's name from the mark before its modifiers, which may be nothing. */
static const char *event_suffix(const char *name)
{
	const char *last = strrchr(name, ':') ?: strrchr(name, '/');

	return last && !last[1 + strspn(last + 1, EVENT_MODIFIERS)] ? last : name + strlen(name);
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

char *event_stem(const char *name)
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
