/* Reading the files that a command is given. */
#pragma once

#include "cli/settings.h"

/* Names the usual file, if there is no other. */
void load__default_input(path_vec *paths);

/*
 * Reads and merges the files, or the usual one, as `settings->input` says, and warns of what they
 * lack. The view's default keys may change to suit them. It refuses a file that is the
 * output too. The caller frees the profile.
 */
__must_check struct error *load__profile(struct settings *settings, path_vec *paths,
					 struct profile **profile);
/* The same, with other wishes, but without the warnings that have been given. */
__must_check struct error *load__again(struct settings *settings, path_vec *paths,
				       struct profile **profile);
/* Reads `settings->inputs` for the browser: if that takes long, standard output says how far it is.
 */
__must_check struct error *load__with_progress(struct settings *settings, struct profile **profile);
