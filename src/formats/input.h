/* Opens a saved profile, whose format is told by its content. */
#pragma once

#include "formats/recording.h"

/* Adds the file to `profile`. "-" is standard input. */
__must_check struct error *input__read(const char *path, struct profile *profile,
				       struct recording_damage *damage);
