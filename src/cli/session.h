/* One run of the sampler as the user sees it: messages, the status line, and the recording. */
#pragma once

#include "cli/settings.h"

struct session_result {
	struct capture_status status;
	/* NULL unless it was asked for; the caller frees it. */
	struct profile *profile;
};

/* Frees all but the profile. Accepts all zeroes. */
void session_result__free(struct session_result *result);

/* Saves to `path` unless that is NULL. Without `keep`, memory stays flat however long it runs. */
__must_check struct error *session__run(const struct settings *settings, const char *path,
					bool keep, struct session_result *result);

/* Prints what --stats asks for. Comes last, so that the cost includes all. */
void session__print_stats(const struct settings *settings, const struct session_result *result);
