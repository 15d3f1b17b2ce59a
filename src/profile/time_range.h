/* The stretches of a profile's time that a user asks for. */
#pragma once

#include "base/error.h"
#include "profile/profile.h"

struct time_range {
	/* Nanoseconds, as times are shown; or billionths of the profile. */
	u64 from, to;
	bool is_share;
};

typedef VEC(struct time_range) time_range_vec;

/* Appends those of perf's spellings: `FROM,TO FROM,TO`, `10%-50%,60%-70%`, `10%/2` and `10%`. */
__must_check struct error *time_ranges__parse(time_range_vec *ranges, const char *text);

/* By slot, whether its middle is in a range; for the caller to free. Also the time that they cover.
 */
bool *time_ranges__select(const time_range_vec *ranges, const struct profile *profile,
			  u64 *duration);

/* What is shown as time zero. */
static inline u64 profile__time_origin(const struct profile *profile)
{
	return profile->clock_times ? 0 : profile->start;
}
