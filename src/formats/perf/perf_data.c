/*
 * The records are gone through twice: first for all but the samples, and then for those. Reading is
 * cheap beside holding samples until their turn, and build ids may come only at the end.
 */
#include "formats/perf/perf_data.h"

#include <fcntl.h>
#include <inttypes.h>
#include <linux/perf_event.h>

#include "arch_host.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/limit.h"
#include "formats/perf/counter.h"

#define PROGRESS_RECORDS 4096
/* In the misc of PERF_RECORD_LOST_SAMPLES: they were left out on purpose. */
#define LOST_TO_FILTER (1 << 15)

/* What the first pass finds out about an event. */
struct tally {
	bool sampled;
	/* By PERF_RECORD_LOST and by PERF_RECORD_LOST_SAMPLES. */
	u64 lost_records, lost_samples;
	u64 throttles;
};

struct reader {
	const struct input_options *options;
	struct damage *damage;
	struct perf_header header;
	struct perf_machine machine;
	struct perf_counter *counter;
	/* The file with the header, and the others of a folder. It owns the descriptors. */
	VEC(struct file_range) parts;
	VEC(struct tally) tallies;
	/* Counts the records of a pass. It stands for time if they do not all have one. */
	u64 number;
	/* Some events' samples have no time, and take that of the last record that had one. */
	bool borrows_times;
	u64 last_time;
	u64 bytes_done, bytes_due;
};

typedef const char *record_fn(struct reader *reader, struct perf_record *record,
			      const struct perf_stream *stream);

static void reader__free(struct reader *reader)
{
	if (reader->counter)
		perf_counter__free(reader->counter);
	perf_machine__free(&reader->machine);
	perf_header__free(&reader->header);
	vec__for_each(part, &reader->parts)
		fd__close(&part->fd);
	vec__free(&reader->parts);
	vec__free(&reader->tallies);
}

static struct error *reader__pass(struct reader *reader, record_fn *take)
{
	const struct input_options *options = reader->options;
	struct perf_record record;

	reader->number = 0;
	vec__for_each(part, &reader->parts) {
		CLEANUP(perf_stream__free)
		struct perf_stream stream = { .range = *part,
					      .big_endian = reader->header.big_endian };

		while (perf_stream__next(&stream, &record)) {
			stream.fault = take(reader, &record, &stream);
			if (!(++reader->number % PROGRESS_RECORDS) && options->progress)
				options->progress(options->context,
						  reader->bytes_done + stream.offset - part->start,
						  reader->bytes_due);
		}
		/* After a crash, what had not reached the disk reads as zeroes. */
		if (stream.fault && !(reader->header.cut && stream.at_zeroes))
			return error__new("at byte %" PRIu64 "%s, %s", stream.offset,
					  part == reader->parts.at ? "" : " of one of its files",
					  stream.fault);
		reader->damage->unfinished |= stream.cut;
		reader->bytes_done += part->end - part->start;
	}
	return NULL;
}

static u64 reader__order(const struct reader *reader, u64 time)
{
	const struct perf_attr *attr = &reader->header.events.at[0].attr;

	if (!attr->sample_id_all || !(attr->sample_type & PERF_SAMPLE_TIME))
		return reader->number;
	return time == UINT64_MAX ? 0 : time;
}

static u32 reader__event_of(const struct reader *reader, const struct perf_record *sample)
{
	const struct perf_header *header = &reader->header;

	return header->events.len == 1
		       ? 0
		       : perf_header__event(
				 header, perf_sample__id(sample->body, &header->events.at[0].attr));
}

static struct tally *reader__tally(struct reader *reader, u32 event)
{
	vec__extend_to(&reader->tallies, reader->header.events.len);
	return &reader->tallies.at[event == TABLE_NONE ? 0 : event];
}

static const char *survey_sample(struct reader *reader, const struct perf_record *record)
{
	u32 event = reader__event_of(reader, record);
	struct perf_sample sample;
	struct perf_count count;

	if (event == TABLE_NONE)
		return "a sample is of an event that the file does not list";
	reader__tally(reader, event)->sampled = true;

	const struct perf_attr *attr = &reader->header.events.at[event].attr;
	if (!(attr->sample_type & PERF_SAMPLE_READ) || !perf_sample__decode(&sample, record, attr))
		return NULL;
	while (perf_sample__next_count(&sample, &sample.counts, &count))
		reader__tally(reader, perf_header__event(&reader->header, count.id))->sampled |=
			count.value > 0;
	return NULL;
}

/* Events whose records end differently all end with their id. */
static u64 reader__trailer(const struct reader *reader, const struct perf_record *record)
{
	const struct perf_event *events = reader->header.events.at;
	struct cursor last = cursor__tail(record->body, sizeof(u64));
	u32 event = events->attr.sample_type & PERF_SAMPLE_IDENTIFIER
			    ? perf_header__event(&reader->header, cursor__u64(&last))
			    : 0;

	return events->attr.sample_id_all ? events[event == TABLE_NONE ? 0 : event].attr.sample_type
					  : 0;
}

static const char *survey(struct reader *reader, struct perf_record *record,
			  const struct perf_stream *stream)
{
	const struct perf_header *header = &reader->header;
	struct cursor in = record->body;

	reader->damage->has_trace |= record->type == PERF_TOOL_AUXTRACE;
	if (record->type >= PERF_TOOL_ATTR)
		return perf_header__take(&reader->header, record, stream->payload);
	if (!header->events.len)
		return "a record comes before any event is described";
	if (record->type == PERF_RECORD_SAMPLE)
		return survey_sample(reader, record);
	if (!perf_record__decode(record, reader__trailer(reader, record)))
		return record->is_change && record->type <= PERF_RECORD_MMAP2
			       ? "a record is too short for its type"
			       : NULL;

	if (record->is_change) {
		record->change.time = reader__order(reader, record->change.time);
		perf_machine__note(&reader->machine, record);
	} else if (record->type == PERF_RECORD_LOST) {
		struct tally *tally =
			reader__tally(reader, perf_header__event(header, cursor__u64(&in)));

		tally->lost_records += cursor__u64(&in);
	} else if (record->type == PERF_RECORD_LOST_SAMPLES && !(record->misc & LOST_TO_FILTER)) {
		reader__tally(reader, perf_header__event(header, record->id))->lost_samples +=
			cursor__u64(&in);
	} else if (record->type == PERF_RECORD_CGROUP) {
		u64 id = cursor__u64(&in);

		table__intern(&reader->machine.tasks.cgroups,
			      { .id = id,
				.path = profile__string(header->profile, cursor__string(&in)) });
	} else if (record->type == PERF_RECORD_THROTTLE) {
		/* Its time. */
		cursor__u64(&in);
		reader__tally(reader, perf_header__event(header, cursor__u64(&in)))->throttles++;
	}
	return NULL;
}

static const char *count_sample(struct reader *reader, struct perf_record *record,
				const struct perf_stream *stream __unused_arg)
{
	struct perf_sample sample;

	if (record->type != PERF_RECORD_SAMPLE) {
		if (reader->borrows_times && record->type < PERF_TOOL_ATTR &&
		    perf_record__decode(record, reader__trailer(reader, record)))
			reader->last_time = record->change.time ?: reader->last_time;
		return NULL;
	}

	u32 event = reader__event_of(reader, record);
	if (event == TABLE_NONE || reader->counter->events.at[event] == TABLE_NONE)
		return "the file changed while it was being read";
	if (!perf_sample__decode(&sample, record, &reader->header.events.at[event].attr))
		return "a sample is too short for the fields of its event";
	reader->last_time = sample.time ?: reader->last_time;
	perf_counter__add(
		reader->counter, &sample, event,
		reader__order(reader, reader->borrows_times ? reader->last_time : sample.time));
	return reader->counter->overflowed ? "the periods add up to more than 2^63" : NULL;
}

/* Events of one name would count the same work twice, so the later ones get a number. */
static event_id reader__new_event(struct reader *reader, const char *name)
{
	event_id event = profile__event(reader->header.profile, name);

	for (u32 number = 2; u32_vec__has(&reader->counter->events, event); number++) {
		OWNED(free) char *numbered = alloc__format("%s#%u", name, number);

		event = profile__event(reader->header.profile, numbered);
	}
	return event;
}

/* Gives the profile the events that have samples, or else the first. */
static struct error *reader__add_events(struct reader *reader)
{
	struct profile *profile = reader->header.profile;
	u64 lost_records = 0, lost_samples = 0;
	bool any = false;

	reader__tally(reader, 0);
	vec__for_each(tally, &reader->tallies) {
		any |= tally->sampled;
		lost_records += tally->lost_records;
		lost_samples += tally->lost_samples;
	}
	reader->tallies.at[0].sampled |= !any;
	profile->whole_run = false;
	vec__for_each(tally, &reader->tallies) {
		u32 number = tally - reader->tallies.at;
		const struct perf_attr *attr = &reader->header.events.at[number].attr;
		OWNED(free) char *name = perf_header__event_name(&reader->header, number);

		profile->whole_run |= attr->enable_on_exec;
		reader->borrows_times |= !(attr->sample_type & PERF_SAMPLE_TIME);
		vec__push(&reader->counter->events,
			  tally->sampled ? reader__new_event(reader, name) : TABLE_NONE);
		if (!tally->sampled)
			continue;

		struct event *event = &profile->events.at[vec__last(&reader->counter->events)];
		event->fields |= perf_attr__fields(attr);
		/* All that is sure is that one sample was on its way. */
		event->ledger.counts[LEDGER_THROTTLED] += tally->throttles;
		/*
		 * A newer perf ends with each event's own count of its losses. Without that, there
		 * are only those of the rings, which any event may have told of.
		 */
		event->ledger.counts[LEDGER_DROPPED] +=
			tally->lost_samples + (lost_samples ? 0 : lost_records);
		lost_records = 0;
	}
	return profile->events.len > PROFILE_MAX_EVENTS
		       ? error__new("with it there are more than 1,024 events")
		       : NULL;
}

static bool reader__add_part(struct reader *reader, int fd, struct stat *status)
{
	if (fd >= 0)
		vec__push(&reader->parts, { fd, 0, fstat(fd, status) ? 0 : status->st_size });
	return fd >= 0;
}

static struct error *reader__open(struct reader *reader, int fd)
{
	struct stat status = { 0 }, other;
	bool is_folder = !fstat(fd, &status) && S_ISDIR(status.st_mode);

	if (!reader__add_part(reader,
			      is_folder ? file__open_regular("/proc/self/fd/%d/data", fd)
					: fcntl(fd, F_DUPFD_CLOEXEC, 0),
			      &status))
		return is_folder ? error__new("it is a folder, and not one that perf has made; "
					      "name a file")
				 : error__new("%m");
	reader->machine.written = clock__from_timespec(status.st_mtim);
	reader->machine.owner = status.st_uid;
	profile__add_date(reader->header.profile, reader->machine.written);
	TRY(perf_header__read(&reader->header, reader->parts.at[0].fd, status.st_size));
	reader->parts.at[0] = reader->header.records;
	while (is_folder && reader__add_part(reader,
					     file__open_regular("/proc/self/fd/%d/data.%zu", fd,
								reader->parts.len - 1),
					     &other))
		continue;
	vec__for_each(part, &reader->parts)
		reader->bytes_due += 2 * (part->end - part->start);
	return NULL;
}

static void reader__finish(struct reader *reader)
{
	const struct input_options *options = reader->options;
	struct profile *profile = reader->header.profile;
	u64 first = reader->counter->first;

	profile->clock_times = true;
	profile->start = MIN(profile->start ?: first, first ?: profile->start);
	profile->duration += reader->counter->last - first;
	vec__for_each(known, &reader->machine.objects) {
		if (known->object->is_copy && known->object->named)
			vec__push(&reader->damage->copies, profile__text(profile, known->path));
	}
	resolver__enrich(&reader->machine.resolver,
			 (struct enrichment){ options->wishes.inlines, options->wishes.lines,
					      options->servers });
}

struct error *perf_data__read(int fd, struct profile *profile, const struct input_options *options,
			      struct damage *damage)
{
	CLEANUP(reader__free)
	struct reader reader = { options, damage, .header.profile = profile,
				 .machine = { &reader.header, options } };

	TRY(reader__open(&reader, fd));
	damage->unfinished = reader.header.cut;
	TRY(reader__pass(&reader, survey));
	if (!reader.header.events.len)
		return error__new("it describes no event%s; record again",
				  damage->unfinished ? " before it is cut short" : "");

	const char *arch = profile__text(profile, reader.header.arch);
	reader.counter = alloc__zeroed(1, sizeof(*reader.counter));
	reader.counter->stacks.machine = &reader.machine;
	reader.counter->stacks.backlog.profile = profile;
	reader.counter->stacks.can_walk =
		!reader.header.big_endian && (!*arch || arch__walks_system(arch));
	TRY(reader__add_events(&reader));
	limit__raise(RLIMIT_NOFILE);
	perf_machine__start(&reader.machine);
	TRY(reader__pass(&reader, count_sample));
	backlog__flush(&reader.counter->stacks.backlog);
	reader__finish(&reader);
	return NULL;
}
