#pragma once

#include "cli/settings.h"

/* Notes in a profile that is about to be taken where and how that is done. */
void facts__add(struct profile *profile, const struct settings *settings,
		const struct capture_status *status);
