/* The events that this machine can sample. */
#pragma once

#include "base/error.h"

enum event_kind {
	EVENT_HARDWARE,
	EVENT_SOFTWARE,
	EVENT_CACHE,
	EVENT_PMU,
	EVENT_PFM,
	EVENT_TRACEPOINT,
	EVENT_KINDS,
};

/* The name is one that -e takes. The description may be empty. */
typedef void event_name_fn(void *context, const char *name, const char *description);

__must_check struct error *events__list(enum event_kind kind, event_name_fn *take, void *context);
