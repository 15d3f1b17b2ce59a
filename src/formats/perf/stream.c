#include "formats/perf/stream.h"

#include <errno.h>
#include <unistd.h>

#include "base/inflation.h"

/* It holds the biggest of records, and stays in the cache. */
#define BLOCK_SIZE (256 * KIB)
/* The copies of a stack, 64 KiB each, may hardly differ. */
#define MAX_RATIO 4096

void perf_stream__free(struct perf_stream *stream)
{
	vec__free(&stream->block);
	vec__free(&stream->unpacked_block);
	ZSTD_freeDStream(stream->zstd);
}

struct cursor file_range__read(struct file_range range, bool big_endian, byte_vec *bytes)
{
	ssize_t size = 1;

	for (bytes->len = 0; range.start < range.end && size > 0; range.start += size) {
		vec__reserve(bytes, MIN(range.end - range.start, BLOCK_SIZE));
		size = pread(range.fd, bytes->at + bytes->len,
			     MIN(range.end - range.start, BLOCK_SIZE), range.start);
		bytes->len += MAX(size, 0);
	}
	return cursor__in_order(bytes->at, bytes->len, big_endian);
}

/* Moves what is left of a block to its front. */
static void keep_rest(byte_vec *block, struct cursor rest)
{
	block->len = 0;
	vec__reserve(block, BLOCK_SIZE);
	block->len = cursor__left(&rest);
	if (block->len)
		memmove(block->at, rest.at, block->len);
}

static bool perf_stream__read(struct perf_stream *stream)
{
	struct file_range *range = &stream->range;
	byte_vec *block = &stream->block;

	keep_rest(block, stream->in);

	ssize_t size = pread(range->fd, block->at + block->len,
			     MIN(BLOCK_SIZE - block->len, range->end - range->start), range->start);
	if (size <= 0) {
		stream->fault = size < 0 ? strerrordesc_np(errno) : NULL;
		stream->cut |=
			block->len || range->start < range->end || cursor__left(&stream->unpacked);
		return false;
	}
	range->start += size;
	stream->in = cursor__in_order(block->at, block->len + size, stream->big_endian);
	return true;
}

/* One zstd stream runs through all compressed records, and so may the records inside it. */
static bool perf_stream__unpack(struct perf_stream *stream)
{
	byte_vec *block = &stream->unpacked_block;

	keep_rest(block, stream->unpacked);
	stream->zstd = stream->zstd ?: alloc__check(ZSTD_createDStream());

	ZSTD_outBuffer out = { block->at, BLOCK_SIZE, block->len };
	if (ZSTD_isError(ZSTD_decompressStream(stream->zstd, &out, &stream->packed))) {
		stream->fault = "its compressed data is damaged";
		return false;
	}
	stream->unpacked_size += out.pos - block->len;
	if (inflates_too_far(stream->packed_size, stream->unpacked_size, MAX_RATIO)) {
		stream->fault = "its compressed data inflates to more than 4,096 times its size";
		return false;
	}
	stream->may_unpack = stream->packed.pos < stream->packed.size || out.pos == out.size;
	stream->unpacked = cursor__in_order(block->at, out.pos, stream->big_endian);
	return true;
}

/* Takes a record, if a whole one is there. */
static inline bool perf_stream__take(struct perf_stream *stream, struct cursor *in,
				     struct perf_record *record)
{
	struct cursor rest = *in;

	if (perf_record__split(&rest, record)) {
		*in = rest;
		return true;
	}
	rest = *in;
	cursor__take(&rest, PERF_RECORD_HEADER_SIZE - sizeof(u16));
	if (cursor__u16(&rest) < PERF_RECORD_HEADER_SIZE && !rest.overrun) {
		stream->fault = "a record is smaller than its own header";
		stream->at_zeroes = !record->type && !record->misc;
	}
	return false;
}

static void perf_stream__skip_payload(struct perf_stream *stream, u64 size)
{
	struct file_range *range = &stream->range;
	u64 start = range->start - cursor__left(&stream->in);

	stream->cut |= size > range->end - start;
	stream->payload =
		(struct file_range){ range->fd, start, start + MIN(size, range->end - start) };
	if (size <= cursor__left(&stream->in)) {
		cursor__take(&stream->in, size);
	} else {
		stream->in.at = stream->in.end;
		range->start = stream->payload.end;
	}
}

/* False for a record that only holds others. */
static bool perf_stream__open_record(struct perf_stream *stream, const struct perf_record *record)
{
	struct cursor body = record->body;

	if (record->type == PERF_TOOL_TRACING_DATA)
		perf_stream__skip_payload(stream, roundup((u64)cursor__u32(&body), sizeof(u64)));
	else if (record->type == PERF_TOOL_AUXTRACE)
		perf_stream__skip_payload(stream, cursor__u64(&body));
	else if (record->type == PERF_TOOL_COMPRESSED2)
		body = cursor__split(&body, cursor__u64(&body));
	if (record->type != PERF_TOOL_COMPRESSED && record->type != PERF_TOOL_COMPRESSED2)
		return true;
	if (body.overrun)
		stream->fault = "a compressed record is shorter than it says";
	stream->packed = (ZSTD_inBuffer){ body.at, cursor__left(&body), 0 };
	stream->packed_size += stream->packed.size;
	stream->may_unpack = true;
	return false;
}

bool perf_stream__next(struct perf_stream *stream, struct perf_record *record)
{
	while (!stream->fault) {
		if (cursor__left(&stream->unpacked) &&
		    perf_stream__take(stream, &stream->unpacked, record))
			return true;
		if (stream->fault || stream->may_unpack) {
			if (stream->fault || !perf_stream__unpack(stream))
				break;
			continue;
		}
		stream->offset = stream->range.start - cursor__left(&stream->in);
		if (perf_stream__take(stream, &stream->in, record)) {
			if (record->type < PERF_TOOL_ATTR ||
			    perf_stream__open_record(stream, record))
				return true;
		} else if (stream->fault || !perf_stream__read(stream)) {
			break;
		}
	}
	return false;
}
