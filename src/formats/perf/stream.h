/* The records in a range of a perf.data file, unpacked. However big it is, little is held. */
#pragma once

#include <zstd.h>

#include "base/error.h"
#include "base/vec.h"
#include "formats/perf_record.h"

/* The records that the perf tool adds to the kernel's. */
enum perf_tool_record {
	PERF_TOOL_ATTR = 64,
	PERF_TOOL_EVENT_TYPE,
	PERF_TOOL_TRACING_DATA,
	PERF_TOOL_BUILD_ID,
	PERF_TOOL_AUXTRACE = 71,
	PERF_TOOL_EVENT_UPDATE = 78,
	PERF_TOOL_FEATURE = 80,
	PERF_TOOL_COMPRESSED,
	PERF_TOOL_COMPRESSED2 = 83,
};

struct file_range {
	int fd;
	u64 start, end;
};

/* Set `range` and `big_endian`, and leave the rest zero. */
struct perf_stream {
	/* What has yet to be read. */
	struct file_range range;
	bool big_endian;
	/* Where the last record is in the file, or the one that it was packed in. */
	u64 offset;
	/* What follows the last record and belongs to it. */
	struct file_range payload;
	/* Once it has ended: whether that was inside a record; and why, if it cannot be read. */
	bool cut;
	const char *fault;
	/* The fault is a header that is all zeroes. */
	bool at_zeroes;

	byte_vec block, unpacked_block;
	struct cursor in, unpacked;
	ZSTD_DStream *zstd;
	ZSTD_inBuffer packed;
	bool may_unpack;
	u64 packed_size, unpacked_size;
};

void perf_stream__free(struct perf_stream *stream);
/* Sets the type, misc and body of the next record, which last until the next call. */
bool perf_stream__next(struct perf_stream *stream, struct perf_record *record);

/* All of a range, or as much as the file has. */
struct cursor file_range__read(struct file_range range, bool big_endian, byte_vec *bytes);
