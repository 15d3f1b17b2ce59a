/* The envelope of a recording: its header and its checksummed, compressed chunks. */
#pragma once

#include <stdio.h>

#include "base/intake.h"

#define RECORDING_MAGIC \
	"\x89"          \
	"BPFPROF"
#define RECORDING_MAGIC_SIZE 8
#define RECORDING_VERSION 1

#define CHUNK_MAX_SIZE (16 * MIB)
/* After this many bytes in a row that are no chunk, the search for one ends. */
#define CHUNK_MAX_SEARCH (256 * MIB)

/* Recordings hold these numbers. docs/recording-format.md describes each. */
enum chunk_kind {
	CHUNK_STRINGS = 1,
	CHUNK_BINARIES,
	CHUNK_SYMBOLS,
	CHUNK_FRAMES,
	CHUNK_FRAME_NAMES,
	CHUNK_STACKS,
	CHUNK_PROCESSES,
	CHUNK_THREADS,
	CHUNK_TASK_NAMES,
	CHUNK_CONTEXTS,
	CHUNK_EVENTS,
	CHUNK_LEDGER,
	CHUNK_ROWS,
	CHUNK_DRAIN,
	CHUNK_END,
	CHUNK_CUTS,
	CHUNK_SLOTS,
	CHUNK_DETAILS,
	CHUNK_FACTS,
	CHUNK_KINDS,
};

struct chunk {
	u16 kind;
	/* A reader that does not know the kind may go on without it. */
	bool optional;
	/* The numbers in each entry. */
	u8 fields;
	/* Chunks are numbered from zero, so that a missing one is noticed. */
	u32 sequence;
	/* Ids mean something only within a segment. */
	u32 segment;
	/* The id of the first entry. */
	u32 first_id;
	/* The entries, uncompressed. */
	byte_vec body;
	/* For chunk__read: chunks of this kind, if any, are checked, but their bodies stay empty.
	 */
	u16 unwanted;
};

/* Failures to write are left in the stream's error flag. */
void chunk__write_header(FILE *out);
void chunk__write(FILE *out, const struct chunk *chunk);

/* Reads the next sound chunk, and adds to `skipped` the bytes before it that were not one. */
bool chunk__read(struct intake *in, struct chunk *chunk, size_t *skipped);
