#include "cli/browse.h"

#include "cli/show.h"
#include "cli/warnings.h"
#include "profile/digest.h"
#include "ui/tui/rows_screen.h"
#include "ui/tui/terminal.h"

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
	enum sample_field fields = profile__fields(profile);

	settings__init(&trial);
	trial.words.sort = keys;
	trial.view.filter.no_branches = view->filter.no_branches;
	TRY(settings__settle(&trial));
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
