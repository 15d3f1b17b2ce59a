/* The perf event that drives sampling: its spelling, its rate, and opening it. */
#pragma once

#include <linux/perf_event.h>

#include "base/error.h"

#define EVENT_DEFAULT_FREQUENCY 999
#define EVENT_MAX_FREQUENCY UINT64_MAX

struct event_spec {
	/* Empty for the default, until it is settled. */
	char name[48];
	u32 type;
	u64 config;
	bool user_only, kernel_only;
	u8 precision;
	/* Samples a second, unless there is a period. */
	u64 frequency, period;
	/* How it was settled. */
	bool fell_back, slowed;
};

/* Sets the event from perf's spelling, NAME[:MODIFIERS], and keeps the rate. */
__must_check struct error *event__parse(struct event_spec *event, const char *text);

/* Picks the default event if none was named, and a rate that the kernel allows. */
__must_check struct error *event__settle(struct event_spec *event, u32 cpu);

/* It counts nanoseconds. */
bool event__is_clock(const struct event_spec *event);
/* The period of every sample, or zero if the kernel varies it. */
u64 event__fixed_period(const struct event_spec *event);
/* Samples a second on a busy CPU, or zero if that depends on the program. */
u64 event__rate(const struct event_spec *event);
/* The kernel's limit to that, which it lowers by itself when interrupts take too long. */
u64 event__max_rate(void);

/* Opens it, disabled, for all that runs on a CPU. */
__must_check struct error *event__open(const struct event_spec *event, u32 cpu, int *fd);
/* Opens an event that reports tasks and mappings, and wakes us after `watermark` bytes of that. */
__must_check struct error *event__open_tracker(u32 cpu, u32 watermark, int *fd);
