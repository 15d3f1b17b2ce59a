#include "cli/commands.h"

struct error *cmd_annotate(struct settings *settings __unused_arg, int *status __unused_arg)
{
	return error__usage(
		"there is no command 'annotate'; to profile that program, put -- before it");
}
