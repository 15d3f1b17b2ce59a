#include "cli/settings.h"

#include <strings.h>
#include <unistd.h>

#include "base/clock.h"

#define DEFAULT_PARENT "^(__[a-z0-9]+_)?sys_|^(do|exc)_page_fault$"
#define MIN_INTERVAL (10 * MILLISECOND)
#define DEFAULT_CHAIN_LIMIT 0.5
#define DEFAULT_TIME_QUANTUM (100 * MILLISECOND)

void settings__init(struct settings *settings)
{
	*settings = (struct settings){ .started = clock__read(CLOCK_REALTIME),
				       .view.time_quantum = DEFAULT_TIME_QUANTUM };
}

void settings__free(struct settings *settings)
{
	event_request__free(&settings->capture.events);
	target_spec__free(&settings->capture.target);
	filter__free(&settings->view.filter);
	vec__free(&settings->diff.old);
	vec__free(&settings->diff.new);
	vec__free(&settings->inputs);
	finder__free(settings->input.finder);
}

/* Adds the keys among the words of --fields. */
static struct error *add_field_keys(struct view *view, const char *fields)
{
	OWNED(free) char *words = alloc__string(fields);
	char *rest;

	for (char *word = strtok_r(words, "+, ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
		view->children |= !strcasecmp(word, "overhead_children");
		if (!columns__is_measure(word))
			TRY(error__wrap(sort_order__add(&view->order, word), "--fields"));
	}
	return NULL;
}

static struct error *settle_order(struct settings *settings, const char *usual_keys)
{
	const char *sort = settings->words.sort, *fields = settings->table.columns.fields ?: "+";
	const char *parent = settings->words.parent;
	struct view *view = &settings->view;

	view->order = (struct sort_order){ 0 };
	if (*(sort ?: fields) == '+')
		TRY(sort_order__add(&view->order, usual_keys));
	if (sort)
		TRY(sort_order__add(&view->order, sort + (*sort == '+')));
	TRY(add_field_keys(view, fields));
	if (!view->order.len)
		TRY(sort_order__add(&view->order, usual_keys));
	/* For top; a report adds it only to the tables that have waits. */
	if (settings->capture.events.off_cpu && settings->words.usual_keys && !sort &&
	    *fields == '+' && !view->children)
		TRY(sort_order__add(&view->order, "blocked_in"));
	if (parent)
		TRY(sort_order__add(&view->order, "parent"));

	if (view->filter.exclude_other || view__traits(view) & KEY_NEEDS_PARENT)
		return filter__set_parent(&view->filter, parent ?: DEFAULT_PARENT);
	return NULL;
}

static const char *usual_keys(const struct settings *settings, enum sample_field fields)
{
	return fields & SAMPLE_BRANCHES && !settings->view.filter.no_branches
		       ? SORT_DEFAULT_OF_BRANCHES
		       : settings->words.usual_keys ?: SORT_DEFAULT;
}

struct error *settings__fit(struct settings *settings, const struct profile *profile)
{
	const struct input_wishes wishes = view__wishes(&settings->view);
	enum sample_field fields = profile__fields(profile);

	if (wishes.time_step && profile->rows.len && profile->slots.len == 1)
		return error__new("the samples have no times; leave out --time and the key 'time'");
	if (wishes.fields & ~fields & SAMPLE_BRANCHES)
		return error__new("the samples have no branch records; record with -b, or sort by "
				  "other keys");
	if (fields & SAMPLE_BRANCHES)
		return settle_order(settings, usual_keys(settings, fields));
	return NULL;
}

struct error *settings__settle(struct settings *settings)
{
	const struct view_words *words = &settings->words;
	struct input_wishes *wishes = &settings->input.wishes;
	struct view *view = &settings->view;

	TRY(settle_order(settings, usual_keys(settings, settings->capture.fields)));
	if (words->inverted && view->chain_style == CHAINS_NONE)
		view->chain_style = CHAINS_GRAPH;
	if (!words->order_given)
		view->chain_order = view__usual_chain_order(view);
	if (words->inverted)
		view->chain_order = view->chain_order == CHAIN_CALLER_FIRST ? CHAIN_CALLEE_FIRST
									    : CHAIN_CALLER_FIRST;
	/* A program gets every branch, unless it asks for less. */
	if (!words->limit_given && !settings->json)
		view->chain_limit = DEFAULT_CHAIN_LIMIT;
	settings->table.bare = settings->quiet;

	*wishes = view__wishes(view);
	if (wishes->fields & SAMPLE_BRANCHES && view->filter.no_branches)
		return error__usage("a key is of branches, and --no-branch-stack leaves them out; "
				    "drop one of the two");
	settings->capture.fields |= wishes->fields;
	settings->capture.timed_rows = wishes->time_step;
	if (!settings->capture.schedule.interval)
		settings->capture.schedule.interval =
			wishes->time_step ? CLAMP(view->time_quantum, MIN_INTERVAL, SECOND)
					  : SECOND;
	if (settings->input.kallsyms && access(settings->input.kallsyms, R_OK))
		return error__new("cannot read %s: %m; give --kallsyms a copy of /proc/kallsyms",
				  settings->input.kallsyms);
	TRY(finder__new(settings->symfs, &settings->input.finder));
	settings->annotate.annotator.finder = settings->input.finder;
	return NULL;
}

struct pen settings__pen(const struct settings *settings, FILE *out)
{
	struct pen pen = pen__for(out);

	if (settings->colour != COLOUR_AUTO)
		pen.colour = settings->colour == COLOUR_ALWAYS;
	return pen;
}
