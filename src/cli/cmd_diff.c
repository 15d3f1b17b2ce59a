#include "cli/commands.h"

struct error *cmd_diff(struct settings *settings __unused_arg, int *status __unused_arg)
{
	return error__usage(
		"there is no command 'diff'; to profile that program, put -- before it");
}
