#include <fnmatch.h>

#include "capture/events/list.h"
#include "cli/commands.h"
#include "cli/say.h"
#include "ui/text/pen.h"

#define NAME_WIDTH 50

static const struct kind_words {
	const char *label;
	/* The words that ask for all of the kind. */
	const char *word, *other_word;
} kinds[EVENT_KINDS] = {
	[EVENT_HARDWARE] = { "Hardware event", "hw", "hardware" },
	[EVENT_SOFTWARE] = { "Software event", "sw", "software" },
	[EVENT_CACHE] = { "Hardware cache event", "cache", "hwcache" },
	[EVENT_PMU] = { "Kernel PMU event", "pmu", "pmus" },
	[EVENT_PFM] = { "libpfm4 event", "pfm", "libpfm" },
	[EVENT_TRACEPOINT] = { "Tracepoint event", "tracepoint", "tracepoints" },
};

struct catalog {
	char *const *words;
	struct pen pen;
	bool bare;
	const struct kind_words *kind;
	size_t printed;
};

/* NULL if the word is part of a name, or a glob. */
static const struct kind_words *kind_of(const char *word)
{
	array__for_each(kind, kinds) {
		if (!strcmp(word, kind->word) || !strcmp(word, kind->other_word))
			return kind;
	}
	return NULL;
}

/* Without a name: whether it may want any of the kind in hand. */
static bool catalog__wants(const struct catalog *catalog, const char *name)
{
	for (char *const *word = catalog->words; *word; word++) {
		if (kind_of(*word) ? kind_of(*word) == catalog->kind
				   : !name || strcasestr(name, *word) ||
					     !fnmatch(*word, name, FNM_CASEFOLD))
			return true;
	}
	return !*catalog->words;
}

static void catalog__print(void *context, const char *name, const char *description)
{
	struct catalog *catalog = context;
	struct pen *pen = &catalog->pen;

	if (!catalog__wants(catalog, name))
		return;
	pen__space(pen, catalog->bare ? 0 : 2);

	size_t width = pen__text(pen, name, TEXT_UNLIMITED);
	if (!catalog->bare) {
		pen__space(pen, NAME_WIDTH - MIN(width, NAME_WIDTH - 1));
		pen__format(pen, "[%s]%s%s", catalog->kind->label, *description ? " " : "",
			    description);
	}
	pen__end_line(pen);
	catalog->printed++;
}

struct error *cmd_list(struct settings *settings, int *status __unused_arg)
{
	struct catalog catalog = { settings->arguments, pen__for(stdout), settings->quiet };

	for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++) {
		catalog.kind = &kinds[kind];
		if (!catalog__wants(&catalog, NULL))
			continue;

		OWNED(error__free)
		struct error *error = events__list(kind, catalog__print, &catalog);
		if (error && !catalog.printed && kind == EVENT_KINDS - 1)
			return TAKE(error);
		if (error)
			say("warning: %s", error->message);
	}
	if (!catalog.printed)
		return error__new("this machine can sample no event like '%s'; run bpfprof list "
				  "without a word",
				  settings->arguments[0] ?: "*");
	return NULL;
}
