/* Reads a recording. What a damaged one still holds is kept. */
#pragma once

#include "base/error.h"
#include "base/intake.h"
#include "formats/input_options.h"

/* Whether a file that starts with `size` bytes like these is a recording, or the start of one. */
bool recording__recognise(const void *start, size_t size);

/* Adds the recording to `profile`. Rows merge that differ in times or callers that nobody wishes.
 */
__must_check struct error *recording__read(struct intake *in, struct profile *profile,
					   const struct input_wishes *wishes,
					   struct damage *damage);
