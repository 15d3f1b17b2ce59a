/*
 * The fields of a message may come in any order, so samples go out as they are made, and then the
 * locations, mappings and strings that they turned out to need.
 */
#include "formats/pprof.h"

#include "base/clock.h"
#include "base/text.h"
#include "formats/folded_input.h"
#include "formats/gzip.h"
#include "formats/protobuf.h"
#include "profile/diff_runs.h"
#include "profile/stack_batch.h"

/* clang-format off */
/* The numbers of profile.proto's fields. */
enum { TOP_SAMPLE_TYPE = 1, TOP_SAMPLE, TOP_MAPPING, TOP_LOCATION, TOP_FUNCTION, TOP_STRING,
       TOP_TIME = 9, TOP_DURATION, TOP_PERIOD_TYPE, TOP_PERIOD, TOP_DEFAULT_TYPE = 14 };
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER };
enum { MAPPING_ID = 1, MAPPING_START, MAPPING_LIMIT, MAPPING_FILE = 5, MAPPING_BUILD_ID,
       MAPPING_HAS_FUNCTIONS, MAPPING_HAS_FILES, MAPPING_HAS_LINES, MAPPING_HAS_INLINES };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4 };
/* clang-format on */

/* A profile holds many address spaces and pprof knows one, so each file gets a place of its own. */
#define MAPPING_SIZE ((u64)1 << 40)

/* The rows that differ only in what pprof does not keep, such as the CPU. */
struct merged_row {
	KEY(stack_id stack; context_id context; event_id event;)
	struct count count;
};

struct named_function {
	KEY(string_id name; string_id file;)
};

struct placed_binary {
	u32 locations;
	bool has_lines;
	/* Its offsets are addresses, as in generated code. */
	bool absolute;
};

struct writer {
	const struct profile *profile;
	const struct filter *filter;
	event_id first, end;
	/* The outermost message; one in it; and one in that. */
	struct gzip top;
	byte_vec message, inner;
	struct strings strings;
	TABLE(struct merged_row) rows;
	TABLE(struct named_function) functions;
	/* Locations are these frames, numbered from one. */
	VEC(frame_id) locations;
	/* By frame, by context and by binary. */
	u32 *location_of;
	byte_vec *labels;
	struct placed_binary *binaries;
};

static void writer__end_message(struct writer *writer, u32 field)
{
	protobuf__move(&writer->top.pending, field, &writer->message);
	gzip__drain(&writer->top);
}

static string_id writer__string(struct writer *writer, const char *text)
{
	OWNED(free) char *valid = text__valid(text);

	return strings__intern(&writer->strings, valid);
}

static string_id writer__text(struct writer *writer, string_id text)
{
	return writer__string(writer, profile__text(writer->profile, text));
}

static const char *writer__event(const struct writer *writer, event_id event)
{
	return profile__text(writer->profile, writer->profile->events.at[event].name);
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
	const struct profile *profile = writer->profile;

	vec__for_each(fact, &profile->facts) {
		struct tm parts = { 0 };

		if (!strcmp(profile__text(profile, fact->name), "captured on") &&
		    strptime(profile__text(profile, fact->value), "%F %T UTC", &parts)) {
			protobuf__number(&writer->top.pending, TOP_TIME, timegm(&parts) * SECOND);
			return;
		}
	}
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

static u64 writer__mapping_start(const struct writer *writer, binary_id binary)
{
	return binary == BINARY_UNKNOWN || writer->binaries[binary].absolute
		       ? 0
		       : binary * 2 * MAPPING_SIZE;
}

static void put_location(struct writer *writer, frame_id id)
{
	const struct profile *profile = writer->profile;
	const struct frame *outer = &profile->frames.at[id], *levels[PROFILE_MAX_INLINE_LEVEL + 1];
	size_t count = 0;

	do
		levels[count++] = &profile->frames.at[id];
	while (!writer->filter->scope.no_inlines && (id = profile->frames.at[id].inner));

	protobuf__number(&writer->message, LOCATION_ID,
			 writer->location_of[outer - profile->frames.at]);
	protobuf__number(&writer->message, LOCATION_MAPPING, outer->binary + 1);
	protobuf__number(&writer->message, LOCATION_ADDRESS,
			 writer__mapping_start(writer, outer->binary) + outer->offset);
	while (count--) {
		const struct frame *frame = levels[count];
		u32 function = table__intern(
			&writer->functions,
			{ .name = profile->symbols.at[frame->symbol].name, .file = frame->file });

		protobuf__number(&writer->inner, LINE_FUNCTION, function + 1);
		protobuf__number(&writer->inner, LINE_NUMBER, frame->line);
		protobuf__move(&writer->message, LOCATION_LINE, &writer->inner);
	}
	writer__end_message(writer, TOP_LOCATION);
}

static void put_mapping(struct writer *writer, binary_id id)
{
	const struct binary *binary = &writer->profile->binaries.at[id];
	const struct placed_binary *placed = &writer->binaries[id];
	u64 start = writer__mapping_start(writer, id);
	byte_vec *message = &writer->message;

	protobuf__number(message, MAPPING_ID, id + 1);
	protobuf__number(message, MAPPING_START, start);
	protobuf__number(message, MAPPING_LIMIT,
			 placed->absolute ? UINT64_MAX : start + MAPPING_SIZE);
	protobuf__number(message, MAPPING_FILE, writer__text(writer, binary->path));
	protobuf__number(message, MAPPING_BUILD_ID, writer__text(writer, binary->build_id));
	/* Or pprof would look for names of its own, in whatever file now has that path. */
	protobuf__number(message, MAPPING_HAS_FUNCTIONS, true);
	protobuf__number(message, MAPPING_HAS_FILES, placed->has_lines);
	protobuf__number(message, MAPPING_HAS_LINES, placed->has_lines);
	protobuf__number(message, MAPPING_HAS_INLINES,
			 placed->has_lines && !writer->filter->scope.no_inlines);
	writer__end_message(writer, TOP_MAPPING);
}

/* pprof takes the first for the program: here, the executable that most of the code is in. */
static void put_mappings(struct writer *writer)
{
	const struct profile *profile = writer->profile;
	binary_id program = TABLE_NONE;
	u32 most = 0;

	for (binary_id id = 0; id < profile->binaries.len; id++) {
		const struct binary *binary = &profile->binaries.at[id];

		if (writer->binaries[id].locations > most && !binary->kernel &&
		    *profile__text(profile, binary->path) == '/' &&
		    !strstr(profile__text(profile, binary->name), ".so")) {
			program = id;
			most = writer->binaries[id].locations;
		}
	}
	if (most)
		put_mapping(writer, program);
	for (binary_id id = 0; id < profile->binaries.len; id++) {
		if (writer->binaries[id].locations && id != program)
			put_mapping(writer, id);
	}
}

static void put_code(struct writer *writer)
{
	vec__for_each(id, &writer->locations) {
		const struct frame *frame = &writer->profile->frames.at[*id];
		struct placed_binary *placed = &writer->binaries[frame->binary];

		placed->locations++;
		placed->has_lines |= frame->line > 0;
		placed->absolute |= frame->offset >= MAPPING_SIZE;
	}
	put_mappings(writer);
	vec__for_each(id, &writer->locations)
		put_location(writer, *id);
	/* Without a system name, pprof leaves a name as it is. */
	vec__for_each(function, &writer->functions) {
		byte_vec *message = &writer->message;

		protobuf__number(message, FUNCTION_ID, function - writer->functions.at + 1);
		protobuf__number(message, FUNCTION_NAME, writer__text(writer, function->name));
		protobuf__number(message, FUNCTION_FILE, writer__text(writer, function->file));
		writer__end_message(writer, TOP_FUNCTION);
	}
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
	put_code(&writer);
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
