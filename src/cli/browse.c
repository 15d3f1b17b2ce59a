#include "cli/browse.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

#include "base/clock.h"
#include "cli/load.h"
#include "cli/show.h"
#include "cli/warnings.h"
#include "profile/digest.h"
#include "ui/tui/rows_screen.h"
#include "ui/tui/terminal.h"

#define PROGRESS_AFTER (200 * MILLISECOND)
#define PROGRESS_EVERY (100 * MILLISECOND)

struct error *browse__decide(const struct settings *settings, bool by_default, bool *wanted)
{
	bool as_text = settings->stdio || settings->json || settings->header_only;

	if (settings->tui && as_text)
		return error__usage("--tui opens the browser, and cannot print as well; drop one "
				    "of the options");
	/* These options have a meaning only for text. */
	as_text |= settings->header || settings->table.separator;
	*wanted = settings->tui || (by_default && !as_text && browser__is_possible());
	return settings->tui ? terminal__check() : NULL;
}

/* Not every part of a load says how far it is, so a thread keeps the line going. */
struct progress {
	sem_t over;
	_Atomic u32 percent;
};

static void note_progress(void *progress, u64 done, u64 total)
{
	((struct progress *)progress)->percent = percent(done, total);
}

/* The cursor is left at the start of the line, so that a warning goes over it. */
static void *show_progress(void *context)
{
	struct progress *progress = context;
	u64 start = clock__now(), due = start + PROGRESS_AFTER;

	for (; sem_clockwait(&progress->over, CLOCK_MONOTONIC,
			     &(struct timespec){ due / SECOND, due % SECOND });
	     due = clock__now() + PROGRESS_EVERY) {
		u32 share = progress->percent;

		printf("bpfprof: loading, %.1f s", (double)(clock__now() - start) / SECOND);
		if (share)
			printf(", %u%%", share);
		fputs("\033[K\r", stdout);
		fflush(stdout);
	}
	fputs(due > start + PROGRESS_AFTER ? "\033[K" : "", stdout);
	fflush(stdout);
	return NULL;
}

struct error *browse__load_as_wished(struct settings *settings, struct profile **profile)
{
	struct progress progress = { 0 };
	pthread_t thread;

	sem_init(&progress.over, false, 0);
	errno = pthread_create(&thread, NULL, show_progress, &progress);
	if (errno)
		return error__new("cannot start a thread: %m");
	settings->input.progress = note_progress;
	settings->input.context = &progress;

	struct error *error = load__profile(settings, &settings->inputs, profile);
	settings->input.progress = NULL;
	settings->input.context = NULL;
	sem_post(&progress.over);
	pthread_join(thread, NULL);
	return error;
}

struct error *browse__load(struct settings *settings, struct profile **profile)
{
	settings->input.wishes = view__all_wishes(&settings->view);
	return browse__load_as_wished(settings, profile);
}

struct sorter {
	const struct settings *settings;
	/* Holds the usual pattern of the `parent` key, once that is needed. */
	struct filter spare;
};

/* Tries the keys on a command line of their own, so that they mean here what they mean there. */
static struct error *sort(void *context, const struct profile *profile, const char *keys,
			  struct view *view)
{
	struct sorter *sorter = context;
	CLEANUP(settings__free) struct settings trial;
	enum sample_field fields = 0;

	settings__init(&trial);
	trial.words.sort = keys;
	trial.view.filter.no_branches = view->filter.no_branches;
	TRY(settings__settle(&trial));
	vec__for_each(event, &profile->events)
		fields |= event->fields;
	for (size_t level = 0; level < trial.view.order.len; level++) {
		const struct sort_key *key = trial.view.order.levels[level].key;

		if (key->field & ~fields ||
		    (key->traits & KEY_NEEDS_TIME && profile->slots.len == 1))
			return error__new("these samples were taken without what '%s' needs; "
					  "sample again with --sort %s",
					  key->name, key->name);
	}

	view->order = trial.view.order;
	view->filter.parent = sorter->settings->view.filter.parent;
	if (!view->filter.parent && trial.view.filter.parent) {
		if (!sorter->spare.parent)
			sorter->spare.parent = TAKE(trial.view.filter.parent);
		view->filter.parent = sorter->spare.parent;
	}
	return NULL;
}

struct error *browse__rows(const struct settings *settings, struct browser *browser)
{
	struct sorter sorter = { settings };
	OWNED(digest__free)
	struct digest *digest =
		browser__live(browser) ? NULL : digest__new(browser__profile(browser));
	const struct rows_setup setup = { settings->table.columns,
					  &settings->annotate.annotator,
					  digest,
					  settings->words.order_given || settings->words.inverted,
					  sort,
					  &sorter };
	struct outlook outlook = { &setup, settings->view };
	event_id end;

	TRY(show__pick_events(settings, browser__profile(browser), &outlook.event, &end));
	TRY(browser__start(browser));
	rows_screen__open(browser, &outlook);

	struct error *error = browser__run(browser);
	while (browser__depth(browser))
		browser__pop(browser);
	filter__free(&sorter.spare);
	return error;
}

struct error *browse__profile(const struct settings *settings, const struct profile *profile)
{
	OWNED(browser__free) struct browser *browser = browser__new(profile);

	TRY(browse__rows(settings, browser));
	warn_of_missing_names(profile);
	return NULL;
}
