/* From what the user asked for to the events that are sampled, with their rates and fields. */
#pragma once

#include "capture/events/event.h"

struct event_request {
	/* In perf's spelling. With none, the fields decide. */
	string_vec lists;
	/* For the events that have no rate of their own. Zero is the default. */
	u64 frequency, period;
	/* A branch_sample_type, or zero for all branches. */
	u64 branch_filter;
	bool off_cpu;
};

void event_request__free(struct event_request *request);

struct event_plan {
	event_vec events;
	/* The default was to be cycles, but the machine has no counter for them. */
	bool fell_back;
	/* The kernel's limit, if a frequency has been lowered to it. */
	u64 slowed_to;
	/* The kernel's constant strings, if the fields of tracepoints are taken. */
	char *strings;
};

void event_plan__free(struct event_plan *plan);

/*
 * Plans the events on `cpus`, for the machine whose PMUs are under `pmu_root`. It opens none. The
 * plan must be freed even after a failure.
 */
__must_check struct error *event_plan__draw(struct event_plan *plan,
					    const struct event_request *request,
					    enum sample_field fields, const u32_vec *cpus,
					    const char *pmu_root);
/* The same for this machine, which may lack the default event. */
__must_check struct error *event_plan__settle(struct event_plan *plan,
					      const struct event_request *request,
					      enum sample_field fields, const u32_vec *cpus);

/* The events and their rates in a few words, for the caller to free. */
char *event_plan__describe(const struct event_plan *plan);
