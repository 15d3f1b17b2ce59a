/* The perf events of one CPU, and the ring that they report into. No sample goes through it. */
#pragma once

#include "base/vec.h"
#include "capture/event.h"
#include "formats/perf_record.h"

struct cpu_events {
	u32 cpu;
	/* `sampler` is -1 on a CPU that is only tracked. */
	int tracker, sampler;
	struct perf_event_mmap_page *ring;
	size_t ring_size;
	/* The sampled event's own count at the last drain. */
	u64 count;
	/* When a target's samples began to be throttled; zero if they are not. */
	u64 throttled_since;
};

/* Without an `event`, the CPU is only tracked. Must be closed even after a failure. */
__must_check struct error *cpu_events__open(struct cpu_events *events, u32 cpu,
					    const struct event_spec *event, size_t ring_size);
void cpu_events__close(struct cpu_events *events);

void cpu_events__enable(struct cpu_events *events, bool on);
/* The sampled event's own count so far. */
u64 cpu_events__count(const struct cpu_events *events);
/* Lets a throttled sampler go on. */
void cpu_events__unthrottle(const struct cpu_events *events, u64 period);

/* Moves the waiting records to `records`. False if the ring was so full that some may be lost. */
bool cpu_events__take(struct cpu_events *events, byte_vec *records);
