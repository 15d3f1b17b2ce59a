/* What the kernel's throttling of an event on one CPU costs. */
#pragma once

#include <linux/perf_event.h>

#include "base/clock.h"
#include "formats/perf_record.h"

/* All zeroes is an event that is not throttled. */
struct throttle {
	/* Zero unless the samples are of a task that counts. */
	u64 since;
};

/*
 * Takes in a decoded record, and returns the samples that it shows to be lost. `counts`: those of
 * the record's task matter. Without a `rate`, all that is sure is that one sample was on its way.
 */
static inline u64 throttle__take(struct throttle *throttle, const struct perf_record *record,
				 bool counts, u64 rate)
{
	u64 since = throttle->since, time = record->change.time;

	if (record->type == PERF_RECORD_THROTTLE)
		throttle->since = counts ? time : 0;
	if (record->type != PERF_RECORD_UNTHROTTLE || !since)
		return 0;
	throttle->since = 0;
	return rate ? (time - since) * rate / SECOND : 1;
}
