/* Reads a recording. What a damaged one still holds is kept. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "profile/profile.h"

struct recording_damage {
	/* Bytes that are no chunk, and chunks that should have been between those that are. */
	size_t bytes, chunks;
	/* It has no end mark: its writer was killed or is still at work, or the file was cut. */
	bool unfinished;
};

/* Whether a file that starts with `size` bytes like these is a recording, or the start of one. */
bool recording__recognise(const void *start, size_t size);

/* Adds the recording to `profile`. */
__must_check struct error *recording__read(struct cursor file, struct profile *profile,
					   struct recording_damage *damage);
