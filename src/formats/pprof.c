/*
 * The fields of a message may come in any order, so samples go out as they are made, and then the
 * locations, mappings and strings that they turned out to need.
 */
#include "formats/pprof.h"

#include "base/clock.h"
#include "formats/folded_input.h"
#include "formats/pprof_writer.h"
#include "profile/event_kind.h"
#include "profile/stack_batch.h"

static const char *writer__event(const struct writer *writer, event_id event)
{
	return profile__event_name(writer->profile, event);
}

/* Folded text has only samples. */
static bool writer__has_period(const struct writer *writer, event_id event)
{
	return strcmp(writer__event(writer, event), FOLDED_EVENT);
}

static void put_type(struct writer *writer, u32 field, const char *name, bool of_time)
{
	protobuf__number(&writer->message, TYPE_NAME, writer__string(writer, name));
	protobuf__number(&writer->message, TYPE_UNIT,
			 writer__string(writer, of_time ? "nanoseconds" : "count"));
	writer__end_message(writer, field);
}

static void put_types(struct writer *writer)
{
	for (event_id event = writer->first; event < writer->end; event++) {
		const char *name = writer__event(writer, event);
		OWNED(free) char *samples = alloc__format("%s_samples", name);

		if (writer__has_period(writer, event))
			put_type(writer, TOP_SAMPLE_TYPE,
				 event == writer->first ? "samples" : samples, false);
		put_type(writer, TOP_SAMPLE_TYPE, name, event_counts_time(name));
	}
}

/* Of the first event, which is also the one that pprof shows unasked. */
static void put_period(struct writer *writer)
{
	const char *name = writer__event(writer, writer->first);
	struct count sum = { 0 };

	vec__for_each(row, &writer->rows) {
		if (row->event == writer->first)
			count__add(&sum, row->count);
	}
	put_type(writer, TOP_PERIOD_TYPE, name, event_counts_time(name));
	protobuf__number(&writer->top.pending, TOP_PERIOD, sum.period / MAX(sum.samples, 1));
	protobuf__number(&writer->top.pending, TOP_DEFAULT_TYPE, writer__string(writer, name));
}

static void put_date(struct writer *writer)
{
	struct tm parts = { 0 };

	if (strptime(profile__fact(writer->profile, DATE_FACT), "%F %T UTC", &parts))
		protobuf__number(&writer->top.pending, TOP_TIME, timegm(&parts) * SECOND);
}

static void add_label(struct writer *writer, byte_vec *labels, const char *key, u32 field,
		      u64 value)
{
	if (!value)
		return;
	protobuf__number(&writer->inner, LABEL_KEY, writer__string(writer, key));
	protobuf__number(&writer->inner, field, value);
	protobuf__move(labels, SAMPLE_LABEL, &writer->inner);
}

static const byte_vec *writer__labels(struct writer *writer, context_id id)
{
	const struct profile *profile = writer->profile;
	const struct context *context = &profile->contexts.at[id];
	const struct thread *thread = &profile->threads.at[context->thread];
	byte_vec *labels = &writer->labels[id];

	if (labels->len)
		return labels;
	add_label(writer, labels, "thread", LABEL_TEXT, writer__text(writer, context->comm));
	add_label(writer, labels, "cgroup", LABEL_TEXT, writer__text(writer, context->cgroup));
	add_label(writer, labels, "container", LABEL_TEXT,
		  writer__text(writer, context->container));
	add_label(writer, labels, "host", LABEL_TEXT, writer__text(writer, context->host));
	if (context->thread != THREAD_UNKNOWN) {
		add_label(writer, labels, "pid", LABEL_NUMBER,
			  profile->processes.at[thread->process].pid);
		add_label(writer, labels, "tid", LABEL_NUMBER, thread->tid);
	}
	return labels;
}

static void put_sample(struct writer *writer, const struct merged_row *row)
{
	struct stack_scope scope = { writer->filter->scope.max_frames, .no_inlines = true };
	const byte_vec *labels = writer__labels(writer, row->context);
	frame_id frames[PROFILE_MAX_FRAMES];
	size_t depth = profile__unwind(writer->profile, row->stack, scope, frames);

	for (size_t i = 0; i < depth; i++) {
		if (!writer->location_of[frames[i]]) {
			vec__push(&writer->locations, frames[i]);
			writer->location_of[frames[i]] = writer->locations.len;
		}
		varint__append(&writer->inner, writer->location_of[frames[i]]);
	}
	protobuf__move(&writer->message, SAMPLE_LOCATIONS, &writer->inner);
	for (event_id event = writer->first; event < writer->end; event++) {
		varint__append(&writer->inner, event == row->event ? row->count.samples : 0);
		if (writer__has_period(writer, event))
			varint__append(&writer->inner, event == row->event ? row->count.period : 0);
	}
	protobuf__move(&writer->message, SAMPLE_VALUES, &writer->inner);
	vec__append(&writer->message, labels->at, labels->len);
	writer__end_message(writer, TOP_SAMPLE);
}

static void put_samples(struct writer *writer)
{
	const struct profile *profile = writer->profile;
	struct filter of_samples = *writer->filter;
	CLEANUP(sieve__free) struct sieve sieve;
	string_id parent;

	of_samples.no_branches = true;
	sieve__init(&sieve, &of_samples, profile);
	vec__for_each(row, &profile->rows) {
		struct merged_row key = { .stack = row->stack,
					  .context = row->context,
					  .event = row->event };

		profile__prefetch_leaf(profile, row - profile->rows.at + PREFETCH_DISTANCE);
		if (row->event >= writer->first && row->event < writer->end &&
		    sieve__judge(&sieve, row, &parent) == VERDICT_SHOWN)
			count__add(&table__entry(&writer->rows, key)->count, row->count);
	}
	for (size_t first = 0; first < writer->rows.len; first += STACK_BATCH) {
		size_t end = MIN(first + STACK_BATCH, writer->rows.len);
		struct stack_batch batch = { 0 };

		for (size_t i = first; i < end; i++)
			stack_batch__add(&batch, writer->rows.at[i].stack);
		stack_batch__warm(&batch, profile);
		for (size_t i = first; i < end; i++)
			put_sample(writer, &writer->rows.at[i]);
	}
	protobuf__number(&writer->top.pending, TOP_DURATION, sieve.duration);
}

static void writer__free(struct writer *writer)
{

	vec__free(&writer->message);
	vec__free(&writer->inner);
	strings__free(&writer->strings);
	table__free(&writer->rows);
	table__free(&writer->functions);
	vec__free(&writer->locations);
	for (size_t id = 0; id < writer->profile->contexts.len; id++)
		vec__free(&writer->labels[id]);
	free(writer->labels);
	free(writer->location_of);
	free(writer->binaries);
}

void pprof__write_events(FILE *out, const struct profile *profile, const struct filter *filter,
			 event_id first, event_id end)
{
	CLEANUP(writer__free)
	struct writer writer = {
		profile,
		filter,
		first,
		end,
		.location_of = alloc__zeroed(profile->frames.len, sizeof(*writer.location_of)),
		.labels = alloc__zeroed(profile->contexts.len, sizeof(*writer.labels)),
		.binaries = alloc__zeroed(profile->binaries.len, sizeof(*writer.binaries)),
	};

	strings__init(&writer.strings);
	gzip__open(&writer.top, out);
	put_types(&writer);
	put_samples(&writer);
	pprof__put_code(&writer);
	put_date(&writer);
	if (first < end)
		put_period(&writer);
	vec__for_each(text, &writer.strings.texts) {
		vec__append(&writer.message, *text, strlen(*text));
		writer__end_message(&writer, TOP_STRING);
	}
	gzip__close(&writer.top);
}

void pprof__write(FILE *out, const struct profile *profile, const struct filter *filter)
{
	pprof__write_events(out, profile, filter, EVENT_FIRST, profile->events.len);
}
