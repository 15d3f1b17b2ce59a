#include "cli/commands.h"
#include "cli/session.h"

struct error *cmd_record(struct settings *settings, int *status)
{
	CLEANUP(session_result__free) struct session_result result = { 0 };

	TRY(session__run(settings, settings->output ?: DEFAULT_RECORDING, false, &result));
	session__print_stats(settings, &result);
	*status = result.status.command.status;
	return NULL;
}
