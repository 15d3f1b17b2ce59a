/* A sample out of perf's ring, with its copy of the stack. That goes no further than the walk. */
#pragma once

#include "base/vec.h"
#include "formats/perf/sample.h"

struct copied_sample {
	/* Its cursors are over `bytes`. */
	struct perf_sample sample;
	u8 *bytes;
	u32 event;
};

typedef VEC(struct copied_sample) copied_sample_vec;

/* Appends a sample, with only the bytes of its record that are in use. Returns how many those are.
 */
size_t copied_samples__add(copied_sample_vec *copies, struct perf_sample sample, u32 event);
void copied_samples__free(copied_sample_vec *copies);
