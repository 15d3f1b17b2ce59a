/* What a user must be told about a profile, however it is shown. */
#pragma once

#include "capture/capture.h"
#include "formats/input_options.h"

/* What a capture that has just been opened will not see. */
void warn_of_limits(const struct capture_status *status);
/* What a finished one has missed, or left running. */
void warn_of_outcome(const struct capture_status *status);
void warn_of_losses(const struct ledger *ledger);
/* Says why, for the binaries that have samples and could not be read. */
void warn_of_missing_names(const struct profile *profile);
void warn_of_missing_fields(const struct view *view, const struct profile *profile);
void warn_of_coarse_times(const struct view *view, const struct profile *profile);
/* Says so, if a command was off the CPU for most of its time and the profile does not show why. */
void warn_of_blocked_time(const struct profile *profile);
void warn_of_damage(const char *path, const struct damage *damage);
