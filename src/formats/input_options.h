/* What every reader of a saved profile is given, and what it says of the file. */
#pragma once

#include "profile/view.h"
#include "symbols/finder.h"

/* `done` and `total` are in no particular unit. It is called often. */
typedef void input_progress_fn(void *context, u64 done, u64 total);

struct input_options {
	struct input_wishes wishes;
	struct finder *finder;
	/* These may be NULL. */
	const char *kallsyms;
	struct debuginfod *servers;
	input_progress_fn *progress;
	void *context;
};

struct damage {
	/* Bytes that are no chunk, and chunks that should have been between those that are. */
	size_t bytes, chunks;
	/* It has no proper end: its writer was killed or is still at work, or the file was cut. */
	bool unfinished;
	/* It holds a processor trace, which is not decoded. */
	bool has_trace;
	/* The binaries whose names are from copies. The texts are the profile's. */
	path_vec copies;
};

static inline void damage__free(struct damage *damage)
{
	vec__free(&damage->copies);
}
