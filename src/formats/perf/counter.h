/* Turns the samples of a perf.data file into rows. */
#pragma once

#include "formats/perf/stacks.h"

/* What a counter last read as. */
struct perf_reading {
	KEY(u64 id; u64 tid;)
	u64 value;
};

/* Set `stacks` up, and `events`, which it then owns; and leave the rest zero. */
struct perf_counter {
	struct perf_stacks stacks;
	/* By the file's event: the profile's, or TABLE_NONE. */
	u32_vec events;
	TABLE(struct perf_reading) readings;
	/* The times of the first sample and the last. */
	u64 first, last;
	/* The sum of all periods, and whether that has passed what it can hold. */
	s64 periods;
	bool overflowed;
};

void perf_counter__free(struct perf_counter *counter);
DEFINE_OWNED(struct perf_counter, perf_counter__free)

/*
 * `event` is the file's. `order` is the sample's place among the changes. Samples may wait to be
 * counted until the backlog is flushed.
 */
void perf_counter__add(struct perf_counter *counter, const struct perf_sample *sample, u32 event,
		       u64 order);
