/*
 * A format ends in a C expression, which libtraceevent evaluates. If that is not tame, the fields
 * are listed instead. A record is copied to a buffer that no 16-bit offset and length can leave.
 */
#include "formats/tracepoints.h"

#include <pthread.h>

#include <traceevent/event-parse.h>

#include "formats/trace_syntax.h"

#define MAX_FORMAT (64 * KIB)
#define MAX_FORMATS 4096
#define MAX_RECORD (64 * KIB)
#define BUFFER_SIZE (4 * MAX_RECORD)

DEFINE_OWNED(struct tep_handle, tep_free)

struct tracepoints {
	struct tep_handle *tep;
	struct trace_seq text;
	/* Zeroes, but for the record in hand. */
	u8 *buffer;
	tracepoints_function_fn *find;
	void *find_context;
};

struct tracepoints *tracepoints__new(bool big_endian, u8 long_size)
{
	struct tracepoints *tracepoints = NEW(struct tracepoints, .tep = alloc__check(tep_alloc()),
					      .buffer = alloc__zeroed(BUFFER_SIZE, 1));

	tep_set_loglevel(TEP_LOG_NONE);
	tep_set_file_bigendian(tracepoints->tep, big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tracepoints->tep, long_size);
	trace_seq_init(&tracepoints->text);
	return tracepoints;
}

void tracepoints__free(struct tracepoints *tracepoints)
{
	if (!tracepoints)
		return;
	trace_seq_destroy(&tracepoints->text);
	tep_free(tracepoints->tep);
	free(tracepoints->buffer);
	free(tracepoints);
}

static bool are_sound(const struct tep_format_field *field)
{
	while (field && (u32)field->offset < MAX_RECORD && (u32)field->size < MAX_RECORD &&
	       field->elementsize < MAX_RECORD)
		field = field->next;
	return !field;
}

/* An event whose expression alone is beyond the library is kept, and marked as failed. */
static struct tep_event *parse(struct tep_handle *tep, const char *system, const char *text)
{
	/* The library's tokenizer is global, and files may be read side by side. */
	static pthread_mutex_t tokenizer = PTHREAD_MUTEX_INITIALIZER;
	struct tep_event *event = NULL;

	pthread_mutex_lock(&tokenizer);
	tep_parse_format(tep, &event, text, strlen(text), system);
	pthread_mutex_unlock(&tokenizer);
	return event;
}

bool tracepoints__add(struct tracepoints *tracepoints, const char *system, struct cursor format)
{
	size_t size = cursor__left(&format);

	/* The library has ways of its own with the records of tracers. */
	if (!size || size > MAX_FORMAT || tep_get_events_count(tracepoints->tep) >= MAX_FORMATS ||
	    !strcmp(system, "ftrace"))
		return false;

	OWNED(free) char *text = alloc__prefix((const char *)format.at, size);
	const char *expression = trace_syntax__expression(text);
	if (!expression)
		return false;

	/* First without the expression, which the library parses only if its fields are there. */
	OWNED(free)
	char *bare = alloc__format("%.*s \"\"\n", (int)(expression - text), text);
	OWNED(tep_free) struct tep_handle *trial = alloc__check(tep_alloc());
	struct tep_event *event = parse(trial, system, bare);
	if (!event || !are_sound(event->format.common_fields) || !are_sound(event->format.fields))
		return false;

	bool tame = trace_syntax__is_tame(expression, event);
	event = parse(tracepoints->tep, system, tame ? text : bare);
	if (event && !tame)
		event->flags |= TEP_EVENT_FL_FAILED;
	return event;
}

void tracepoints__add_strings(struct tracepoints *tracepoints, struct cursor strings)
{
	OWNED(free)
	char *text = alloc__prefix((const char *)strings.at ?: "", cursor__left(&strings));

	/* Each line is ADDRESS : "STRING". */
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		char *string;
		u64 address = strtoull(line, &string, 16);

		if (starts_with(string, " : \"") && strlen(string) > strlen(" : \"\\n"))
			tep_register_print_string(tracepoints->tep, string + strlen(" : "),
						  address);
	}
}

static char *find_function(void *context, unsigned long long *address, char **module)
{
	const struct tracepoints *tracepoints = context;

	*module = NULL;
	return (char *)tracepoints->find(tracepoints->find_context, (u64 *)address);
}

void tracepoints__name_functions(struct tracepoints *tracepoints, tracepoints_function_fn *find,
				 void *context)
{
	tracepoints->find = find;
	tracepoints->find_context = context;
	tep_set_function_resolver(tracepoints->tep, find_function, tracepoints);
}

static struct tep_event *tracepoints__event(const struct tracepoints *tracepoints, u64 id)
{
	return id <= UINT16_MAX && tep_get_events_count(tracepoints->tep)
		       ? tep_find_event(tracepoints->tep, id)
		       : NULL;
}

void tracepoints__fields(const struct tracepoints *tracepoints, u64 id,
			 tracepoint_field_vec *fields)
{
	const struct tep_event *event = tracepoints__event(tracepoints, id);

	for (const struct tep_format_field *field = event ? event->format.fields : NULL; field;
	     field = field->next)
		vec__push(fields, { field->name, field->offset, field->size,
				    field->flags & TEP_FIELD_IS_DYNAMIC,
				    field->flags & TEP_FIELD_IS_RELATIVE });
}

char *tracepoints__name(const struct tracepoints *tracepoints, u64 id)
{
	const struct tep_event *event = tracepoints__event(tracepoints, id);

	return event ? alloc__format("%s:%s", event->system, event->name) : NULL;
}

static bool fields_fit(const struct tep_format_field *field, const u8 *record, size_t size)
{
	for (; field; field = field->next) {
		u64 end = (u64)(u32)field->offset + (u32)field->size;

		if (end > size)
			return false;
		if (!(field->flags & TEP_FIELD_IS_DYNAMIC))
			continue;

		u64 place = tep_read_number(field->event->tep, record + field->offset, field->size);
		if ((field->flags & TEP_FIELD_IS_RELATIVE ? end : 0) + (u16)place + (place >> 16) >
		    size)
			return false;
	}
	return true;
}

/* The library finds the format by the type in the record, which a BPF program does not see. */
static bool set_type(struct tep_event *event, u8 *record)
{
	const struct tep_format_field *type = tep_find_common_field(event, "common_type");
	u16 id = tep_is_file_bigendian(event->tep) ? htobe16(event->id) : htole16(event->id);

	memcpy(record, &id, sizeof(id));
	return type && !type->offset && type->size == sizeof(id);
}

const char *tracepoints__describe(struct tracepoints *tracepoints, u64 id, struct cursor raw)
{
	struct tep_event *event = tracepoints__event(tracepoints, id);
	struct tep_record record = { .data = tracepoints->buffer, .size = cursor__left(&raw) };
	struct trace_seq *text = &tracepoints->text;

	if (!event || cursor__left(&raw) - sizeof(u16) >= MAX_RECORD ||
	    !fields_fit(event->format.common_fields, raw.at, record.size) ||
	    !fields_fit(event->format.fields, raw.at, record.size))
		return "";

	bool as_list = event->flags & TEP_EVENT_FL_FAILED;
	trace_seq_reset(text);
	memcpy(record.data, raw.at, record.size);
	if (as_list)
		tep_print_fields(text, record.data, record.size, event);
	else if (set_type(event, record.data))
		tep_print_event(tracepoints->tep, text, &record, "%s", TEP_PRINT_INFO);
	memset(record.data, 0, record.size);
	trace_seq_terminate(text);
	return text->buffer + (as_list && text->buffer[0] == ' ');
}
