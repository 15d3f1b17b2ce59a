/* Where a session's samples go: a recording or a pprof file, alone or in a series. */
#pragma once

#include "base/output.h"
#include "base/series.h"
#include "cli/settings.h"
#include "formats/recorder.h"

/* All zeroes is one that saves nothing. */
struct saver {
	const struct saving *how;
	/* That of the whole series, if there is one. */
	const char *path;
	struct series series;
	struct output output;
	/* NULL for pprof, which is written all at once. */
	struct recorder *recorder;
	size_t files;
};

/* Opens the first file, which begins at `time`, since 1970. Free it even after a failure. */
__must_check struct error *saver__open(struct saver *saver, const struct saving *how,
				       const char *path, u64 time);
void saver__free(struct saver *saver);

/* Starts the file. A disk that is full already fails here. */
__must_check struct error *saver__begin(struct saver *saver);
/* Takes what the profile has gained. */
__must_check struct error *saver__add(struct saver *saver, const struct profile *profile);
/* The same, for the last time in this file. */
__must_check struct error *saver__end(struct saver *saver, const struct profile *profile);
/* After that, begins the next file of a series, for another profile. */
__must_check struct error *saver__rotate(struct saver *saver, u64 time);

/* Says where all went, for the caller to free. */
char *saver__describe(const struct saver *saver);
