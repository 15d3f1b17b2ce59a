/* The bare form: sample, then show the report. */
#include "cli/browse.h"
#include "cli/commands.h"
#include "cli/session.h"
#include "cli/show.h"

struct error *cmd_profile(struct settings *settings, int *status)
{
	CLEANUP(session_result__free) struct session_result result = { 0 };
	bool browsing;

	if (settings->output && !strcmp(settings->output, "-"))
		return error__usage("the report takes standard output; name a file with -o");
	TRY(browse__decide(settings, false, &browsing));
	settings->capture.browses = browsing;
	if (browsing)
		settings->input.wishes = view__all_wishes(&settings->view);
	TRY(session__run(settings, settings->output, true, &result));

	OWNED(profile__free) struct profile *profile = result.profile;
	show__derive_events(settings, profile, true);
	TRY(browsing ? browse__profile(settings, profile) : show__report(settings, profile));
	session__print_stats(settings, &result);
	*status = result.status.command.status;
	return NULL;
}
