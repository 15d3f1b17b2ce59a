/*
 * What a perf.data file says of itself: its events, and the machine that it is from. A file has
 * that in sections around its records; what was written to a pipe has it in records among them.
 */
#pragma once

#include "formats/perf/attr.h"
#include "formats/perf/stream.h"
#include "formats/tracepoints.h"

#define PERF_MAGIC_SIZE 8

struct perf_event {
	struct perf_attr attr;
	/* NULL unless the file gives one. */
	char *name;
};

/* An event has an id for each CPU or thread that it was opened on. */
struct perf_id {
	KEY(u64 id;)
	u32 event;
};

struct perf_build_id {
	KEY(string_id path;)
	string_id build_id;
	/* The path is listed with others too, as when it was in several containers. */
	bool has_rivals;
};

/* Set `profile`, which gets the facts and the strings, and leave the rest zero. */
struct perf_header {
	struct profile *profile;
	bool big_endian;
	struct file_range records;
	/* It ends before it should, or perf never came to finish it. */
	bool cut;
	VEC(struct perf_event) events;
	TABLE(struct perf_id) ids;
	/* The kernel's is under KERNEL_BINARY. */
	TABLE(struct perf_build_id) build_ids;
	/* NULL unless it has formats. */
	struct tracepoints *tracepoints;
	/* Whether it was meant to name its machine, as perf's own files do; and what it says. */
	bool tells_machine;
	string_id hostname, release, arch;
};

bool perf_header__recognise(const void *start, size_t size);
void perf_header__free(struct perf_header *header);

__must_check struct error *perf_header__read(struct perf_header *header, int fd, u64 file_size);
/* Takes in one of the perf tool's own records. Returns what is wrong with it, or NULL. */
const char *perf_header__take(struct perf_header *header, const struct perf_record *record,
			      struct file_range payload);

/* The number of the event with that id, or TABLE_NONE. Zero stands for the first. */
static inline u32 perf_header__event(const struct perf_header *header, u64 id)
{
	if (header->events.len < 2 || !id)
		return header->events.len ? 0 : TABLE_NONE;

	const struct perf_id *known = table__find(&header->ids, { .id = id });
	return known ? known->event : TABLE_NONE;
}

/* For the caller to free. */
char *perf_header__event_name(const struct perf_header *header, u32 number);
/* In hexadecimal, or empty. */
const char *perf_header__build_id(const struct perf_header *header, const char *path);
