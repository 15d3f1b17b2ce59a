#include "cli/diff_load.h"

#include "cli/diff_read.h"
#include "cli/load.h"
#include "cli/say.h"
#include "cli/show.h"
#include "profile/event_kind.h"

#define HOW_TO_NAME "name OLD NEW..., or each run with --old or --new"

/* As for perf, a lone file is the new one. */
static void add_usual_files(run_vec *runs)
{
	CLEANUP(vec__free) path_vec usual = { 0 };

	load__default_input(&usual);

	char *new = runs->len ? runs->at[0].name : alloc__string(usual.at[0]);
	runs->len = 0;
	vec__push(runs, { .name = alloc__format("%s.old", usual.at[0]), .side = 0 });
	vec__push(runs, { .name = new, .side = 1 });
}

static struct error *name_runs(const struct settings *settings, run_vec *runs)
{
	const struct diff_options *options = &settings->diff;
	char *const *words = settings->arguments;
	size_t piped = 0;

	if ((options->old.len || options->new.len) && *words)
		return error__usage("'%s' is on neither side; put --old or --new before each file",
				    *words);
	if (!options->old.len != !options->new.len)
		return error__usage("the %s side has no run; " HOW_TO_NAME,
				    options->old.len ? "new" : "old");
	vec__for_each(path, &options->old)
		vec__push(runs, { .name = alloc__string(*path), .side = 0 });
	vec__for_each(path, &options->new)
		vec__push(runs, { .name = alloc__string(*path), .side = 1 });
	for (u32 side = 0; words[side]; side++)
		vec__push(runs, { .name = alloc__string(words[side]), .side = side });
	if (runs->len < 2)
		add_usual_files(runs);
	vec__for_each(run, runs)
		piped += !strcmp(run->name, "-");
	return piped > 1 ? error__usage("standard input can be only one of the files") : NULL;
}

static struct error *settle_choice(struct diff_options *options, u32 last_side)
{
	if (!options->order_given)
		options->choice.order = 1;
	if (options->choice.order > last_side)
		return error__usage("-o: there is no change number %u; give 0 to %u",
				    options->choice.order, last_side);
	if (options->columns.formula && options->choice.method == DIFF_COST)
		options->choice.method = DIFF_DELTA_ABS;
	return NULL;
}

/* Folded text says only where a sample fell, and in what command. */
static bool folded_text_has(const struct sort_key *key)
{
	static const char *const names[] = { "comm", "symbol", "inlined", "parent" };

	array__for_each(name, names) {
		if (!strcmp(key->name, *name))
			return true;
	}
	return false;
}

/* Refuses a view in which no row of folded text could pair with one of a recording. */
static struct error *check_mixed_view(const struct view *view, const struct run *folded)
{
	const struct filter *filter = &view->filter;

	for (size_t i = 0; i < view->order.len; i++) {
		if (!folded_text_has(view->order.levels[i].key))
			return error__usage("%s is folded text, which has no '%s'; sort by symbol, "
					    "comm or parent",
					    folded->name, view->order.levels[i].spelling);
	}
	if (filter->dsos.len || filter->pids.len || filter->tids.len || filter->cpus.len)
		return error__usage("%s is folded text, which has no binaries, ids or CPUs; filter "
				    "by --symbols or --comms",
				    folded->name);
	return NULL;
}

static struct error *settle_keys(struct view *view, const struct view_words *words,
				 const run_vec *runs)
{
	const struct run *folded = runs__odd_folded(runs);
	const char *sort = words->sort ?: "+";

	if (*sort == '+') {
		view->order = (struct sort_order){ 0 };
		TRY(sort_order__add(&view->order, folded ? "symbol" : DIFF_SORT_DEFAULT));
		TRY(sort_order__add(&view->order, sort + 1));
		TRY(sort_order__add(&view->order, words->parent ? "parent" : ""));
	}
	return folded ? check_mixed_view(view, folded) : NULL;
}

static struct error *share_out_times(const char *times, run_vec *runs)
{
	OWNED(free) char *parts = times ? alloc__string(times) : NULL;
	char *rest = parts;
	size_t count = 0;

	for (; rest && count < runs->len; count++)
		TRY(time_ranges__parse(&runs->at[count].times, strsep(&rest, ":")));
	if (times && (rest || count < runs->len))
		return error__usage("--time: there are %zu files; give one range, or one for each",
				    runs->len);
	return NULL;
}

struct error *diff_load__runs(struct settings *settings, run_vec *runs)
{
	TRY(name_runs(settings, runs));
	TRY(settle_choice(&settings->diff, vec__last(runs).side));
	TRY(share_out_times(settings->diff.times, runs));
	TRY(diff_read__all(settings, runs));
	TRY(settle_keys(&settings->view, &settings->words, runs));
	runs__align_names(runs, &settings->view);
	vec__for_each(run, runs) {
		/* Once for the runs of a side. */
		if (run->executable && !settings->quiet &&
		    !(run[-1].side == run->side && run[-1].executable))
			say("%s: pairing %s with %s, under that name", run->name, run->executable,
			    run->executable_alias);
	}
	return NULL;
}

/* Says what was assumed, where the runs are not of one kind. */
static void tell_assumptions(const struct diff *diff)
{
	const struct run *folded = runs__odd_folded(diff->inputs), *whole = NULL;

	if (folded)
		say("warning: %s is folded text, so samples are compared as if taken at one rate, "
		    "and for as long",
		    folded->name);
	vec__for_each(run, diff->inputs) {
		const char *event =
			run__event_name(run, diff->runs.at[run - diff->inputs->at].event);

		whole = run->profile->whole_run ? run : whole;
		if (!run->folded && !events_count_alike(event, diff->event))
			say("warning: comparing '%s' with '%s' of %s", diff->event, event,
			    run->name);
	}
	if (whole && diff->per_second)
		say("warning: %s is of a whole command and another run is timed, so all are "
		    "compared per second",
		    whole->name);
}

static void tell_left_out(const run_vec *runs, const diff_vec *diffs, size_t index)
{
	const struct run *run = &runs->at[index];

	for (event_id event = EVENT_FIRST; event < run->profile->events.len; event++) {
		bool compared = false;

		vec__for_each(diff, diffs)
			compared |= (*diff)->runs.at[index].event == event;
		if (!compared)
			say("warning: leaving out '%s' of %s, which another input does not have",
			    run__event_name(run, event), run->name);
	}
}

struct error *diff_load__compare(const struct settings *settings, const run_vec *runs,
				 diff_vec *diffs)
{
	OWNED(free) event_id *events = alloc__zeroed(runs->len, sizeof(*events));
	const struct run *leader = runs__leader(runs), *lacking = leader;
	event_id event, end;

	TRY(show__pick_events(settings, leader->profile, &event, &end));
	/* Folded text is of one event. */
	if (runs__odd_folded(runs))
		end = event + 1;
	for (; event < end; event++) {
		lacking = runs__match_event(runs, event, events);
		if (lacking)
			continue;
		vec__push(diffs, diff__new(runs, events, &settings->view, settings->diff.choice));
		tell_assumptions(vec__last(diffs));
	}
	if (lacking && !diffs->len)
		return error__new("cannot compare '%s' of %s with '%s' of %s; record both with the "
				  "same -e",
				  run__event_name(leader, end - 1), leader->name,
				  run__event_name(lacking, EVENT_FIRST), lacking->name);
	for (size_t i = 0; i < runs->len && !settings->words.event; i++)
		tell_left_out(runs, diffs, i);
	return NULL;
}
