/* One event on one CPU. Its ring carries only the news that it is throttled. */
#pragma once

#include "capture/events/event.h"
#include "capture/perf_ring.h"
#include "capture/targets.h"
#include "capture/throttle.h"

struct cpu_sampler {
	const struct event_spec *event;
	struct perf_ring ring;
	struct throttle throttle;
};

/* It is disabled at first, and must be closed even after a failure. See event__open. */
__must_check struct error *cpu_sampler__open(struct cpu_sampler *sampler, u32 cpu,
					     struct event_spec *event, int leader);
void cpu_sampler__close(struct cpu_sampler *sampler);
void cpu_sampler__enable(struct cpu_sampler *sampler, bool on);

/* The samples so far that the event's own count calls for; zero if that cannot be known. */
u64 cpu_sampler__due(const struct cpu_sampler *sampler);
/* Deals with throttling, and returns the samples of targets that it has cost since the last call.
 */
u64 cpu_sampler__throttled(struct cpu_sampler *sampler, const struct targets *targets);
