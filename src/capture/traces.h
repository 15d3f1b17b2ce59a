/* The records of the tracepoints that are sampled: their formats, and how to copy them. */
#pragma once

#include "abi.h"
#include "capture/events/plan.h"
#include "formats/tracepoints.h"

/* The formats of a plan's tracepoints; NULL if it has none. */
__must_check struct error *traces__read_formats(const struct event_plan *plan,
						struct tracepoints **formats);

/* What the handlers need to know of an event. */
struct abi_event event__for_handlers(const struct event_spec *event,
				     const struct tracepoints *formats);
