#include "cli/commands.h"
#include "cli/session.h"

struct error *cmd_record(struct settings *settings, int *status)
{
	struct session_result result;

	TRY(session__run(settings, settings->output ?: DEFAULT_RECORDING, false, &result));
	session__print_stats(settings, &result);
	*status = result.status.command.status;
	return NULL;
}
