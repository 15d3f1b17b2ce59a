/* The commands. Each may set the exit status, which is zero otherwise. */
#pragma once

#include "cli/settings.h"

typedef struct error *command_fn(struct settings *settings, int *status);

command_fn cmd_profile, cmd_record, cmd_report, cmd_top, cmd_annotate, cmd_diff, cmd_export,
	cmd_list, cmd_doctor;
