/* Reads a perf.data file, or the folder that `perf record --threads` makes in its place. */
#pragma once

#include "formats/input_options.h"

/* Adds it to `profile`. `fd` must be seekable, or a folder. */
__must_check struct error *perf_data__read(int fd, struct profile *profile,
					   const struct input_options *options,
					   struct damage *damage);
