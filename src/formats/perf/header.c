#include "formats/perf/header.h"

#include <inttypes.h>
#include <linux/perf_event.h>

#include "formats/perf/features.h"

#define MAGIC "PERFILE2"
#define BIG_ENDIAN_MAGIC "2ELIFREP"
#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16
#define MAX_IDS (4 * MIB)
#define MAX_FEATURE_SIZE (256 * MIB)
#define TOO_MANY_EVENTS "it has more than 1,024 events, or 4 million ids for them"
#define UPDATE_NAME 2

bool perf_header__recognise(const void *start, size_t size)
{
	return size >= PERF_MAGIC_SIZE && (!memcmp(start, MAGIC, PERF_MAGIC_SIZE) ||
					   !memcmp(start, BIG_ENDIAN_MAGIC, PERF_MAGIC_SIZE));
}

void perf_header__free(struct perf_header *header)
{
	vec__for_each(event, &header->events)
		free(event->name);
	vec__free(&header->events);
	table__free(&header->ids);
	table__free(&header->build_ids);
	tracepoints__free(header->tracepoints);
}

/* Steps over an offset and a size. */
static struct file_range take_section(struct cursor *in, int fd)
{
	u64 start = cursor__u64(in), size = cursor__u64(in);

	start = MIN(start, INT64_MAX);
	return (struct file_range){ fd, start, start + MIN(size, INT64_MAX - start) };
}

static bool perf_header__add_event(struct perf_header *header, const struct perf_attr *attr,
				   struct cursor ids)
{
	if (header->events.len == PROFILE_MAX_EVENTS ||
	    header->ids.len + cursor__left(&ids) / sizeof(u64) > MAX_IDS)
		return false;
	while (cursor__left(&ids) >= sizeof(u64))
		table__intern(&header->ids,
			      { .id = cursor__u64(&ids), .event = header->events.len });
	vec__push(&header->events, { *attr });
	return true;
}

/* Each is an attr, and then the section of its ids. */
static struct error *perf_header__read_events(struct perf_header *header, struct file_range section,
					      u64 stride)
{
	CLEANUP(vec__free) byte_vec bytes = { 0 }, id_bytes = { 0 };
	u64 id_count = 0;
	struct perf_attr attr;

	if (stride < PERF_ATTR_SIZE_VER0 + SECTION_SIZE || stride > UINT16_MAX)
		return error__new("at byte 16, %" PRIu64 " is not the size of an event", stride);
	for (u64 at = section.start; at + stride <= section.end; at += stride) {
		struct cursor in =
			file_range__read((struct file_range){ section.fd, at, at + stride },
					 header->big_endian, &bytes);
		struct cursor tail = cursor__tail(in, SECTION_SIZE);
		struct file_range ids = take_section(&tail, section.fd);

		if (bytes.len < stride)
			return error__new("at byte %" PRIu64
					  ", it ends inside its list of events; record again",
					  at + bytes.len);
		if (!perf_attr__read(&in, &attr))
			return error__new("at byte %" PRIu64
					  ", an event has the impossible size %u",
					  at, attr.size);
		id_count += (ids.end - ids.start) / sizeof(u64);
		if (id_count > MAX_IDS ||
		    !perf_header__add_event(header, &attr,
					    file_range__read(ids, header->big_endian, &id_bytes)))
			return error__new("at byte %" PRIu64 ", " TOO_MANY_EVENTS, at);
	}
	return NULL;
}

static void perf_header__read_feature(struct perf_header *header, u64 feature,
				      struct file_range range)
{
	CLEANUP(vec__free) byte_vec bytes = { 0 };

	range.end = MIN(range.end, range.start + MAX_FEATURE_SIZE);

	struct cursor in = file_range__read(range, header->big_endian, &bytes);
	if (bytes.len == range.end - range.start)
		perf_header__add_feature(header, feature, in);
}

/* After the records comes a section for each feature whose bit is set. */
static void perf_header__read_features(struct perf_header *header, struct cursor bitmap,
				       u64 file_size)
{
	CLEANUP(vec__free) byte_vec bytes = { 0 };
	u64 bits = cursor__u64(&bitmap), count = 0, start = header->records.end;
	int fd = header->records.fd;

	/* The bitmap is of longs, which may have 32 bits. */
	if (header->big_endian && !(bits >> PERF_FEATURE_HOSTNAME & 1) &&
	    bits >> (32 + PERF_FEATURE_HOSTNAME) & 1)
		bits = bits >> 32 | bits << 32;
	header->tells_machine = bits >> PERF_FEATURE_HOSTNAME & 1;
	for (u64 word = bits; !bitmap.overrun; word = cursor__u64(&bitmap))
		count += __builtin_popcountll(word);
	if (header->cut)
		return;

	struct cursor table =
		file_range__read((struct file_range){ fd, start, start + count * SECTION_SIZE },
				 header->big_endian, &bytes);
	for (; count; count--, bits &= bits - 1) {
		struct file_range section = take_section(&table, fd);

		if (table.overrun || section.end > file_size)
			header->cut = true;
		else if (bits && __builtin_ctzll(bits) < PERF_FEATURES)
			perf_header__read_feature(header, __builtin_ctzll(bits), section);
	}
}

struct error *perf_header__read(struct perf_header *header, int fd, u64 file_size)
{
	CLEANUP(vec__free) byte_vec bytes = { 0 };
	struct cursor in =
		file_range__read((struct file_range){ fd, 0, FILE_HEADER_SIZE }, false, &bytes);

	if (!perf_header__recognise(bytes.at, bytes.len))
		return error__new("it does not start as a perf.data file does");
	header->big_endian = in.big_endian =
		*cursor__take(&in, PERF_MAGIC_SIZE) == *BIG_ENDIAN_MAGIC;

	u64 size = cursor__u64(&in);
	if (size == PIPE_HEADER_SIZE) {
		header->records = (struct file_range){ fd, size, file_size };
		return NULL;
	}
	if (bytes.len < FILE_HEADER_SIZE)
		return error__new("at byte %zu, it ends inside its header; record again",
				  bytes.len);
	if (size < FILE_HEADER_SIZE || size > file_size)
		return error__new("at byte 8, %" PRIu64 " is not the size of a header", size);

	u64 stride = cursor__u64(&in);
	TRY(perf_header__read_events(header, take_section(&in, fd), stride));
	header->records = take_section(&in, fd);
	if (header->records.start < size || header->records.start > file_size)
		return error__new("at byte 40, it says that its records start at byte %" PRIu64
				  " of %" PRIu64,
				  header->records.start, file_size);
	/* perf fills in the size when it is done. */
	header->cut =
		header->records.end > file_size || header->records.start == header->records.end;
	if (header->cut)
		header->records.end = file_size;
	/* The names of events, which a feature has too. */
	take_section(&in, fd);
	perf_header__read_features(header, in, file_size);
	return NULL;
}

/* Old versions name events by their config, in their order. */
static void perf_header__take_event_type(struct perf_header *header, struct cursor in)
{
	u64 config = cursor__u64(&in);

	vec__for_each(event, &header->events) {
		if (event->attr.config == config && !event->name) {
			perf_header__name_event(header, event - header->events.at, in);
			return;
		}
	}
}

const char *perf_header__take(struct perf_header *header, const struct perf_record *record,
			      struct file_range payload)
{
	struct cursor in = record->body;
	struct perf_attr attr;

	if (record->type == PERF_TOOL_ATTR) {
		if (!perf_attr__read(&in, &attr))
			return "an event has an impossible size";
		return perf_header__add_event(header, &attr, in) ? NULL : TOO_MANY_EVENTS;
	}
	if (record->type == PERF_TOOL_EVENT_TYPE) {
		perf_header__take_event_type(header, in);
	} else if (record->type == PERF_TOOL_TRACING_DATA) {
		perf_header__read_feature(header, PERF_FEATURE_TRACING_DATA, payload);
	} else if (record->type == PERF_TOOL_BUILD_ID) {
		perf_header__add_build_id(header, record);
	} else if (record->type == PERF_TOOL_FEATURE) {
		u64 feature = cursor__u64(&in);

		perf_header__add_feature(header, feature, in);
	} else if (record->type == PERF_TOOL_EVENT_UPDATE && cursor__u64(&in) == UPDATE_NAME) {
		u32 event = perf_header__event(header, cursor__u64(&in));

		perf_header__name_event(header, event, in);
	}
	return NULL;
}

char *perf_header__event_name(const struct perf_header *header, u32 number)
{
	const struct perf_event *event = &header->events.at[number];
	char *name = NULL;

	if (event->name)
		return alloc__string(event->name);
	if (event->attr.type == PERF_TYPE_TRACEPOINT && header->tracepoints)
		name = tracepoints__name(header->tracepoints, event->attr.config);
	return name ?: perf_attr__name(&event->attr);
}

const char *perf_header__build_id(const struct perf_header *header, const char *path)
{
	const struct perf_build_id *known =
		table__find(&header->build_ids, { .path = profile__string(header->profile, path) });

	return known ? profile__text(header->profile, known->build_id) : "";
}
