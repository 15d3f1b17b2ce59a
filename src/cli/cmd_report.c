#include "cli/browse.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/show.h"
#include "ui/text/stats.h"

struct error *cmd_report(struct settings *settings, int *status __unused_arg)
{
	OWNED(profile__free) struct profile *profile = NULL;
	bool browsing;

	TRY(browse__decide(settings, true, &browsing));
	if (browsing) {
		settings->input.wishes = view__all_wishes(&settings->view);
		TRY(load__with_progress(settings, &profile));
		TRY(browse__profile(settings, profile));
	} else {
		TRY(load__profile(settings, &settings->inputs, &profile));
		show__derive_events(settings, profile, true);
		TRY(show__report(settings, profile));
	}
	if (!settings->stats)
		return NULL;
	vec__for_each(event, &profile->events)
		stats__print_ledger(stderr, profile__text(profile, event->name), &event->ledger);
	stats__print_cuts(stderr, profile);
	return NULL;
}
