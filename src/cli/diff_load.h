/* From the command line of `diff` to the diff of each event. */
#pragma once

#include "cli/settings.h"

/* Reads the inputs, and settles the view to suit them. */
__must_check struct error *diff_load__runs(struct settings *settings, run_vec *runs);
/* Appends the diffs of the events that the runs share, or of the one that was asked for. */
__must_check struct error *diff_load__compare(const struct settings *settings, const run_vec *runs,
					      diff_vec *diffs);
