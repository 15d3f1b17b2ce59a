/*
 * Finds, after the fact, the binary that a saved profile was taken of. A file that is not surely
 * the same build is refused: no names are better than wrong ones.
 */
#pragma once

#include "base/error.h"
#include "symbols/change.h"
#include "symbols/object.h"

/* What is known of a binary. The first of build id, stamp and file that is there decides. */
struct wanted_binary {
	const char *path;
	/* In hexadecimal, or empty. */
	const char *build_id;
	u64 stamp;
	struct file_id file;
	/* Failing all those: whether it ran on this machine. */
	bool local;
	/* Without a build id or a stamp, a file must be from before this time, since 1970. */
	u64 before;
	/*
	 * perf reads build ids when it is done, from what has the paths by then. This is that time,
	 * or zero for a build id that was read with the mapping.
	 */
	u64 build_id_time;
	/* Other files had the path too, so the build id may be one of theirs. */
	bool path_was_shared;
};

struct finder;

/* `root` is the folder that stands for /, or NULL. It must outlive the objects. */
__must_check struct error *finder__new(const char *root, struct finder **finder);
void finder__free(struct finder *finder);

/* An object that is the right one, or else has a `problem`. The caller holds the one reference. */
struct object *finder__find(const struct finder *finder, const struct wanted_binary *wanted);
/* The same, and loaded. */
struct object *finder__open(const struct finder *finder, const struct wanted_binary *wanted);
/* The folder that stands for /; empty if that is / itself. */
const char *finder__root(const struct finder *finder);
/* Opens the file `name` that perf keeps under a build id, such as "kallsyms"; or returns -1. */
int finder__open_cached(const struct finder *finder, const char *build_id, const char *name);
