/*
 * The names of a series of files: STEM.TIME and an ending, where TIME is UTC, such as
 * 20260301T120000.000Z. So they sort by time, and a glob picks a day or an hour.
 */
#pragma once

#include "base/error.h"

struct series {
	/* The folder is empty, or ends in a slash. */
	char *folder, *stem, *ending;
	/* The time in the latest name. */
	u64 latest;
};

/* `path` is that of the files, without a time; `ending` is the part of it that stays last. */
struct series series__of(const char *path, const char *ending);
void series__free(struct series *series);

/* The path of a file that begins at `time`, since 1970, for the caller to free. */
char *series__next(struct series *series, u64 time);

/*
 * Deletes all but `keep` of its files, whichever run wrote them, and with them what a crash left
 * unfinished. The file at `spared` stays, whatever the clock has done.
 */
__must_check struct error *series__prune(const struct series *series, size_t keep,
					 const char *spared);
