#include <fnmatch.h>

#include "base/output.h"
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

struct lister {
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
static bool lister__wants(const struct lister *lister, const char *name)
{
	for (char *const *word = lister->words; *word; word++) {
		if (kind_of(*word) ? kind_of(*word) == lister->kind
				   : !name || strcasestr(name, *word) ||
					     !fnmatch(*word, name, FNM_CASEFOLD))
			return true;
	}
	return !*lister->words;
}

static void lister__print(void *context, const char *name, const char *description)
{
	struct lister *lister = context;
	struct pen *pen = &lister->pen;

	if (!lister__wants(lister, name))
		return;
	pen__space(pen, lister->bare ? 0 : 2);

	size_t width = pen__text(pen, name, TEXT_UNLIMITED);
	if (!lister->bare) {
		pen__space(pen, NAME_WIDTH - MIN(width, NAME_WIDTH - 1));
		pen__format(pen, "[%s]%s%s", lister->kind->label, *description ? " " : "",
			    description);
	}
	pen__end_line(pen);
	lister->printed++;
}

struct error *cmd_list(struct settings *settings, int *status __unused_arg)
{
	CLEANUP(output__close) struct output output = { 0 };

	TRY(output__open(&output, "-", 0, false));

	struct lister lister = { settings->arguments, pen__for(output.stream), settings->quiet };
	for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++) {
		lister.kind = &kinds[kind];
		if (!lister__wants(&lister, NULL))
			continue;

		OWNED(error__free)
		struct error *error = events__list(kind, lister__print, &lister);
		if (error && !lister.printed && kind == EVENT_KINDS - 1)
			return TAKE(error);
		if (error)
			say("warning: %s", error->message);
	}
	if (!lister.printed)
		return error__new("this machine can sample no event like '%s'; run bpfprof list "
				  "without a word",
				  settings->arguments[0] ?: "*");
	return output__publish(&output);
}
