#include "cli/show.h"

#include "base/output.h"
#include "cli/say.h"
#include "cli/warnings.h"
#include "ui/text/json.h"

struct error *show__pick_events(const struct settings *settings, const struct profile *profile,
				event_id *first, event_id *end)
{
	const char *wanted = settings->words.event;

	*first = EVENT_FIRST;
	*end = profile->events.len;
	if (!wanted)
		return NULL;
	for (; *first < *end; ++*first) {
		if (!strcmp(profile__text(profile, profile->events.at[*first].name), wanted)) {
			*end = *first + 1;
			return NULL;
		}
	}
	/* Or without its modifiers. */
	for (*first = EVENT_FIRST; *first < *end; ++*first) {
		const char *name = profile__text(profile, profile->events.at[*first].name);

		if (!strncmp(name, wanted, strlen(wanted)) && name[strlen(wanted)] == ':') {
			*end = *first + 1;
			return NULL;
		}
	}
	return error__usage("the recording has no event '%s'; try --event %s", wanted,
			    profile__text(profile, profile->events.at[EVENT_FIRST].name));
}

struct error *show__report(const struct settings *settings, const struct profile *profile)
{
	CLEANUP(output__close) struct output output = { 0 };
	bool header = settings->header || settings->header_only, after_another = false;
	event_id first, end;

	TRY(show__pick_events(settings, profile, &first, &end));
	TRY(output__open(&output, "-", 0, false));
	warn_of_missing_names(profile);
	if (settings->json)
		json__begin_report(output.stream, header ? profile : NULL);
	else if (header)
		table__print_facts(pen__for(output.stream), profile);
	for (event_id event = first; event < end && !settings->header_only; event++) {
		if (after_another && !settings->json)
			fputc('\n', output.stream);

		OWNED(hist__free) struct hist *hist = hist__new(profile, &settings->view, event);

		if (!hist->lines.len && profile->events.at[event].ledger.counts[LEDGER_RECORDED] &&
		    !settings->quiet)
			say("no rows pass the filters and limits; names must match exactly");
		if (settings->json)
			json__print_event(output.stream, hist, settings->table.columns,
					  !after_another);
		else
			table__print(settings__pen(settings, output.stream), hist,
				     &settings->table);
		after_another = true;
	}
	if (settings->json)
		json__end_report(output.stream);
	return output__publish(&output);
}
