#include "cli/settings.h"

#include "base/clock.h"

#define DEFAULT_PARENT "^(__[a-z0-9]+_)?sys_|^(do|exc)_page_fault$"
#define DEFAULT_CHAIN_LIMIT 0.5
#define DEFAULT_TIME_QUANTUM (100 * MILLISECOND)

void settings__init(struct settings *settings)
{
	*settings = (struct settings){ .capture.schedule.interval = SECOND,
				       .view.time_quantum = DEFAULT_TIME_QUANTUM };
}

void settings__free(struct settings *settings)
{
	event_request__free(&settings->capture.events);
	target_spec__free(&settings->capture.target);
	filter__free(&settings->view.filter);
	diff_options__free(&settings->diff);
	vec__free(&settings->inputs);
	finder__free(settings->input.finder);
}

static struct error *settle_order(struct view *view, const struct view_words *words)
{
	const char *sort = words->sort ?: "+";
	bool needs_parent = view->filter.exclude_other;

	if (*sort == '+')
		TRY(sort_order__add(&view->order, SORT_DEFAULT));
	TRY(sort_order__add(&view->order, sort + (*sort == '+')));
	if (words->parent)
		TRY(sort_order__add(&view->order, "parent"));

	for (size_t i = 0; i < view->order.len; i++)
		needs_parent |= view->order.levels[i].key->needs_parent;
	return needs_parent ? filter__set_parent(&view->filter, words->parent ?: DEFAULT_PARENT)
			    : NULL;
}

struct error *settings__settle(struct settings *settings)
{
	const struct view_words *words = &settings->words;
	struct view *view = &settings->view;

	if (words->inverted && view->chain_style == CHAINS_NONE)
		view->chain_style = CHAINS_GRAPH;
	if (!words->order_given)
		view->chain_order = view->children ? CHAIN_CALLER_FIRST : CHAIN_CALLEE_FIRST;
	if (words->inverted)
		view->chain_order = view->chain_order == CHAIN_CALLER_FIRST ? CHAIN_CALLEE_FIRST
									    : CHAIN_CALLER_FIRST;
	/* A program gets every branch, unless it asks for less. */
	if (!words->limit_given && !settings->json)
		view->chain_limit = DEFAULT_CHAIN_LIMIT;
	settings->table.bare = settings->quiet;
	TRY(settle_order(view, words));

	settings->input.wishes = view__wishes(view);
	settings->capture.fields |= settings->input.wishes.fields;
	settings->capture.timed_rows = settings->input.wishes.time_step;
	return finder__new(settings->symfs, &settings->input.finder);
}
