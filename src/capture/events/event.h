/* An event that drives sampling, and its rate. */
#pragma once

#include <linux/perf_event.h>

#include "base/error.h"
#include "profile/profile.h"

#define EVENT_DEFAULT_FREQUENCY 999
#define EVENT_MAX_FREQUENCY UINT64_MAX
#define EVENT_MAX_PRECISION 3
/* The kernel's timer fires no faster, whatever period it reports. */
#define EVENT_MIN_CLOCK_PERIOD (10 * MICROSECOND)

struct event_spec {
	char *name;
	/* What is counted, how often, and with what; event__open adds the plumbing. */
	struct perf_event_attr attributes;
	/* How far its precision may be lowered, for the hardware to take it. */
	u8 least_precision;
	/* Those of its PMU; empty for all. */
	u32_vec cpus;
	/* Events with one number, other than zero, were written in one pair of braces. */
	u32 group;
	enum sample_field fields;
	/* Of a tracepoint: the text of its format. */
	char *format;
	/* It is time off the CPU: always the last event, and none of perf's on any CPU. */
	bool off_cpu;
};

typedef VEC(struct event_spec) event_vec;

void event__free(struct event_spec *event);
void events__free(event_vec *events);

/* It counts nanoseconds. */
bool event__is_clock(const struct event_spec *event);
bool event__is_tracepoint(const struct event_spec *event);
/* A tracepoint at the entry or the exit of one system call. Its samples are of user code. */
bool event__is_system_call(const struct event_spec *event);
bool event__is_hardware(const struct event_spec *event);
bool event__is_on(const struct event_spec *event, u32 cpu);

/* The period of every sample, or zero if the kernel varies it. */
u64 event__fixed_period(const struct event_spec *event);
/* Samples a second on a busy CPU, or zero if that depends on the program. */
u64 event__rate(const struct event_spec *event);
/* The kernel's limit to that, which it lowers by itself when interrupts take too long. */
u64 event__max_rate(void);
/* How many frames of a kernel stack are taken: no more than the kernel gives. */
u32 event__max_kernel_frames(void);
