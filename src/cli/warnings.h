/* What a user must be told about a profile, however it is shown. */
#pragma once

#include "formats/recording.h"

void warn_of_losses(const struct ledger *ledger);
/* Says why, for the binaries that have samples and could not be read. */
void warn_of_missing_names(const struct profile *profile);
void warn_of_damage(const char *path, const struct recording_damage *damage);
