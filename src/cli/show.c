#include "cli/show.h"

#include "base/output.h"
#include "cli/say.h"
#include "cli/warnings.h"
#include "profile/off_cpu.h"
#include "ui/text/json.h"

/* The first event whose name is `wanted` up to the character `ending`; or the number of events. */
static event_id find_event(const struct profile *profile, const char *wanted, char ending)
{
	size_t length = strlen(wanted);

	vec__for_each(event, &profile->events) {
		const char *name = profile__text(profile, event->name);

		if (!strncmp(name, wanted, length) && name[length] == ending)
			return event - profile->events.at;
	}
	return profile->events.len;
}

struct error *show__pick_events(const struct settings *settings, const struct profile *profile,
				event_id *first, event_id *end)
{
	const char *wanted = settings->words.event;

	*first = EVENT_FIRST;
	*end = profile->events.len;
	if (!wanted)
		return NULL;
	*first = find_event(profile, wanted, '\0');
	/* Or without its modifiers. */
	if (*first == *end)
		*first = find_event(profile, wanted, ':');
	if (*first < *end) {
		*end = *first + 1;
		return NULL;
	}
	if (!strcmp(wanted, WALL_CLOCK_EVENT))
		return error__usage(WALL_CLOCK_EVENT " is made of cpu-clock and " OFF_CPU_EVENT
						     "; record with --off-cpu, and without -e");
	return error__usage("the recording has no event '%s'; try --event %s", wanted,
			    profile__event_name(profile, EVENT_FIRST));
}

void show__derive_events(const struct settings *settings, struct profile *profile, bool for_report)
{
	const char *wanted = settings->words.event;

	/* A program that adds up all events must not count the same time twice. */
	if (wanted ? !strcmp(wanted, WALL_CLOCK_EVENT) : for_report && !settings->json)
		profile__add_wall_clock(profile);
}

/* All waits end in one of two symbols, so the usual keys would not tell them apart. */
static struct error *fit_view(struct view *view, const struct settings *settings, const char *event)
{
	*view = settings->view;
	if (!event_has_waits(event) || settings->words.sort || settings->table.columns.fields ||
	    view->children || view->chain_style != CHAINS_NONE || view->filter.neighbours.symbol)
		return NULL;
	return sort_order__add(&view->order, "blocked_in");
}

static bool has_samples(const struct event *event)
{
	return event->ledger.counts[LEDGER_RUNS] > event->ledger.counts[LEDGER_FILTERED];
}

struct error *show__report(const struct settings *settings, const struct profile *profile)
{
	CLEANUP(output__close) struct output output = { 0 };
	bool header = settings->header || settings->header_only, after_another = false;
	/* Beside those that have some, text leaves out the events that have none. */
	bool any_samples = false;
	event_id first, end;

	TRY(show__pick_events(settings, profile, &first, &end));
	TRY(output__open(&output, "-", 0, false));
	warn_of_missing_names(profile);
	for (event_id event = first; event < end; event++)
		any_samples |= has_samples(&profile->events.at[event]);
	if (settings->json)
		json__begin_report(output.stream, header ? profile : NULL);
	else if (header)
		hist_table__print_facts(pen__for(output.stream), profile);
	for (event_id event = first; event < end && !settings->header_only; event++) {
		if (any_samples && !settings->json && !has_samples(&profile->events.at[event]))
			continue;
		if (after_another && !settings->json)
			fputc('\n', output.stream);

		struct view view;
		TRY(fit_view(&view, settings, profile__event_name(profile, event)));
		OWNED(hist__free) struct hist *hist = hist__new(profile, &view, event);

		if (!hist->lines.len && profile->events.at[event].ledger.counts[LEDGER_RECORDED] &&
		    !settings->quiet)
			say("no rows pass the filters and limits; names must match exactly");
		if (settings->json)
			json__print_event(output.stream, hist, settings->table.columns,
					  !after_another);
		else
			hist_table__print(settings__pen(settings, output.stream), hist,
					  &settings->table);
		after_another = true;
	}
	if (settings->json)
		json__end_report(output.stream);
	TRY(output__publish(&output));
	if (!settings->quiet && !settings->header_only)
		warn_of_blocked_time(profile);
	return NULL;
}
