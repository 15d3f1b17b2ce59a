/* Debug files from the servers in DEBUGINFOD_URLS. Without that, nothing touches the network. */
#pragma once

#include "base/error.h"

/* `total` is zero while it is not known. `done` is negative once a download is over. */
typedef void download_progress_fn(const char *name, long done, long total);

struct debuginfod;

/* Whether a server is named, and may be asked. */
bool debuginfod__is_wanted(void);
/* Gives NULL, and no error, if none is wanted. Under sudo, the cache is the caller's. */
__must_check struct error *debuginfod__open(download_progress_fn *progress,
					    struct debuginfod **client);
void debuginfod__close(struct debuginfod *client);
DEFINE_OWNED(struct debuginfod, debuginfod__close)

/* A descriptor for the file with that build id, or -1. `name` is for the progress. */
int debuginfod__fetch(struct debuginfod *client, const char *build_id, const char *name);
