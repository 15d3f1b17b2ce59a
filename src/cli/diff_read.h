/* Reads the inputs of `diff`, side by side. */
#pragma once

#include "cli/settings.h"

/* Gives each run the profile of its name. On failure, the error is that of the first. */
__must_check struct error *diff_read__all(struct settings *settings, run_vec *runs);
