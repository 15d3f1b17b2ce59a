/* perf's records, from a ring or from a file. Samples have a decoder of their own: perf/sample.h.
 */
#pragma once

#include "base/cursor.h"
#include "symbols/change.h"

/* The sample_type that the records of our own rings must have been written with. */
#define PERF_RECORD_SAMPLE_TYPE (PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define PERF_RECORD_HEADER_SIZE 8
/* The bytes that a record has for a build id. */
#define BUILD_ID_ROOM 20

struct perf_record {
	/* An enum perf_event_type, or one of the perf tool's own. */
	u32 type;
	u16 misc;
	/* All after the header. */
	struct cursor body;

	/* Once it is decoded: whether it tells of a change. If not, `change` has only the time and
	 * the running task. */
	bool is_change;
	/* Its text points into the bytes. */
	struct change change;
	/* Of the event that wrote it, or zero. */
	u64 id;
	/* Some mappings have one in place of a file id. */
	struct cursor build_id;
};

/* Steps over the next record, and sets its type, misc and body. False if it is not all there. */
static inline bool perf_record__split(struct cursor *in, struct perf_record *record)
{
	record->type = cursor__u32(in);
	record->misc = cursor__u16(in);
	record->body = cursor__split(in, (u64)cursor__u16(in) - PERF_RECORD_HEADER_SIZE);
	return !in->overrun;
}

/* Of a record that is no sample, and ends with these fields of a sample_type. False if it is too
 * short. */
bool perf_record__decode(struct perf_record *record, u64 trailer);

/* Both steps, for a record of our own rings. False at the end. */
bool perf_record__next(struct cursor *in, struct perf_record *record);
