/* The bare form: sample, then print the report. */
#include "cli/commands.h"
#include "cli/session.h"
#include "cli/show.h"

struct error *cmd_profile(struct settings *settings, int *status)
{
	CLEANUP(session_result__free) struct session_result result = { 0 };

	if (settings->output && !strcmp(settings->output, "-"))
		return error__usage("the report takes standard output; name a file with -o");
	TRY(session__run(settings, settings->output, true, &result));

	OWNED(profile__free) struct profile *profile = result.profile;
	TRY(show__report(settings, profile));
	session__print_stats(settings, &result);
	*status = result.status.command.status;
	return NULL;
}
