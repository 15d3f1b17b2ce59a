/* Time, in nanoseconds. */
#pragma once

#include <time.h>

#include "base/base.h"

#define MICROSECOND ((u64)1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)
/* File times are read from a clock that lags by up to a tick. */
#define FILE_TIME_LAG (10 * MILLISECOND)

static inline u64 clock__from_timespec(struct timespec time)
{
	return time.tv_sec * SECOND + time.tv_nsec;
}

static inline struct timespec clock__to_timespec(u64 time)
{
	return (struct timespec){ time / SECOND, time % SECOND };
}

static inline u64 clock__read(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return clock__from_timespec(now);
}

/* The clock of samples and of perf's records. */
static inline u64 clock__now(void)
{
	return clock__read(CLOCK_MONOTONIC);
}

/* A time of clock__now as a time since 1970. */
static inline u64 clock__to_wall(u64 time)
{
	return clock__read(CLOCK_REALTIME) - clock__now() + time;
}

/* The timeout for a poll() that should last until `deadline`. */
static inline int clock__timeout(u64 deadline)
{
	u64 now = clock__now();

	return deadline > now ? MIN((deadline - now - 1) / MILLISECOND + 1, INT32_MAX) : 0;
}
