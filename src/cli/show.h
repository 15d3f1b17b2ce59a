/* What the commands that show a profile have in common. */
#pragma once

#include "cli/settings.h"

/* The events to show: `*first` up to, but not including, `*end`. */
__must_check struct error *show__pick_events(const struct settings *settings,
					     const struct profile *profile, event_id *first,
					     event_id *end);
/* Prints the report on standard output. */
__must_check struct error *show__report(const struct settings *settings,
					const struct profile *profile);
