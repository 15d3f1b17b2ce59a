/* Opens a saved profile, whose format is told by its content. */
#pragma once

#include "formats/input_options.h"

/* Adds the file to `profile`. "-" is standard input. */
__must_check struct error *input__read(const char *path, struct profile *profile,
				       const struct input_options *options, struct damage *damage);
