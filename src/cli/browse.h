/* Opening the browser, as a command line asks for it. */
#pragma once

#include "cli/settings.h"
#include "ui/tui/browser.h"

/* Whether to open it. With `by_default`, a terminal is reason enough. Fails if it cannot be. */
__must_check struct error *browse__decide(const struct settings *settings, bool by_default,
					  bool *wanted);
/* Shows the rows of the browser's profile, until the user quits. */
__must_check struct error *browse__rows(const struct settings *settings, struct browser *browser);
/* The same for a profile that is whole; it is followed by the warnings about its names. */
__must_check struct error *browse__profile(const struct settings *settings,
					   const struct profile *profile);
