#include "capture/traces.h"

/* The fields that every record starts with. */
#define COMMON_SIZE 8

struct error *traces__read_formats(const struct event_plan *plan, struct tracepoints **formats)
{
	vec__for_each(event, &plan->events) {
		if (!event->format)
			continue;
		*formats = *formats ?: tracepoints__new(BYTE_ORDER == BIG_ENDIAN, sizeof(long));
		if (!tracepoints__add(*formats, "",
				      cursor__over(event->format, strlen(event->format))))
			return error__new(
				"cannot make sense of the format of %s; leave that event out",
				event->name);
	}
	if (*formats && plan->strings)
		tracepoints__add_strings(*formats,
					 cursor__over(plan->strings, strlen(plan->strings)));
	return NULL;
}

static u32 offset_of(const tracepoint_field_vec *fields, const char *name)
{
	vec__for_each(field, fields) {
		if (!strcmp(field->name, name))
			return field->offset;
	}
	return 0;
}

/* A system call's field __NAME_val is for what the argument NAME points at: strings, for us. */
static u32 argument_of(const struct event_spec *event, const tracepoint_field_vec *fields,
		       const char *name)
{
	OWNED(free) char *use = alloc__format("__get_str(%s)", name);
	size_t marks = strlen("___val");

	if (strlen(name) <= marks || !strstr(event->format, use))
		return 0;

	OWNED(free) char *argument = alloc__prefix(name + strlen("__"), strlen(name) - marks);
	return offset_of(fields, argument);
}

struct abi_event event__for_handlers(const struct event_spec *event,
				     const struct tracepoints *formats)
{
	CLEANUP(vec__free) tracepoint_field_vec fields = { 0 };
	struct abi_event how = {
		.transaction = event->fields & SAMPLE_TRANSACTION,
		.weight = event->fields & SAMPLE_WEIGHT,
		.branches = event->fields & SAMPLE_BRANCHES,
		.trace = event->fields & SAMPLE_TRACE,
		.user_only = event->attributes.exclude_kernel,
		.system_call = event__is_system_call(event),
		.size = COMMON_SIZE,
		.period = event__fixed_period(event),
	};

	if (!event->format)
		return how;
	tracepoints__fields(formats, event->attributes.config, &fields);
	vec__for_each(field, &fields) {
		u32 end = field->offset + field->size;

		how.size = MIN(MAX(how.size, end), ABI_MAX_TRACE);
		if (field->dynamic && how.dynamic_fields < ABI_MAX_DYNAMIC_FIELDS)
			how.dynamic[how.dynamic_fields++] = (struct abi_dynamic_field){
				field->offset, field->relative ? end : 0,
				argument_of(event, &fields, field->name)
			};
	}
	/* The scheduler's statistics count nanoseconds. The kernel tells that to perf, and not to
	 * us. */
	if (starts_with(event->format, "name: sched_stat_"))
		how.count_offset = offset_of(&fields, "runtime") ?: offset_of(&fields, "delay");
	return how;
}
