/* Burning a known amount of CPU time, which a busy machine does not change. */
#pragma once

#include <time.h>

#define NOINLINE __attribute__((noinline))

static NOINLINE long cpu_microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/*
 * Macros, because an inlined function would be a frame. Reading the clock also gives a leaf a real
 * frame. A round is long enough for the clock to get few samples.
 */
#define ROUND()                                  \
	for (int left_ = 200000; left_; left_--) \
	__asm__ volatile("")
#define FOR_CPU_TIME(clock, milliseconds) \
	for (long end_ = clock() + (milliseconds)*1000; clock() < end_;)
#define SPIN(milliseconds) FOR_CPU_TIME(cpu_microseconds, milliseconds) ROUND()
