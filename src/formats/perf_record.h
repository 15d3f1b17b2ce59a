/* The records that perf events write beside their samples. */
#pragma once

#include "base/cursor.h"
#include "symbols/change.h"

/* The sample_type that the records must have been written with. */
#define PERF_RECORD_SAMPLE_TYPE (PERF_SAMPLE_TID | PERF_SAMPLE_TIME)

struct perf_record {
	/* An enum perf_event_type. */
	u32 type;
	/* Whether it tells of a change. If not, `change` has only the time and the running task. */
	bool is_change;
	/* Its text points into the bytes. */
	struct change change;
};

/* Decodes the next record and steps over it. False at the end, or if the record is cut. */
bool perf_record__next(struct cursor *in, struct perf_record *record);
