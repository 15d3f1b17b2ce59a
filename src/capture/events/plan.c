#include "capture/events/plan.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "capture/events/open.h"
#include "capture/events/parser.h"
#include "capture/events/pmu.h"
#include "capture/events/tracefs.h"

#define MAX_DESCRIBED 4
/* What only a precise event's records have. */
#define PRECISE_FIELDS (SAMPLE_TRANSACTION | SAMPLE_WEIGHT)
#define HARDWARE_FIELDS (PRECISE_FIELDS | SAMPLE_BRANCHES)

void event_request__free(struct event_request *request)
{
	string_vec__free(&request->lists);
}

void event_plan__free(struct event_plan *plan)
{
	events__free(&plan->events);
	free(plan->strings);
	*plan = (struct event_plan){ 0 };
}

static bool has_event(const char *pmu_root, const char *name)
{
	OWNED(free) char *file = alloc__format("events/%s", name);
	CLEANUP(pmus__free) pmu_vec pmus = { 0 };

	pmus__find(&pmus, pmu_root, "*", file);
	return pmus.len;
}

static struct error *add_default(struct event_parser *parser, enum sample_field fields,
				 event_vec *events)
{
	if (fields & SAMPLE_TRANSACTION)
		return event_parser__add(parser, "tx-abort:pp", events);
	if (!(fields & SAMPLE_WEIGHT))
		return event_parser__add(parser, "cycles", events);
	if (!has_event(parser->pmu_root, "mem-loads"))
		return error__new(
			"cannot sample weights: this machine has no mem-loads event (PEBS); "
			"leave out -W and the weight keys, or name an event that has them");
	/* Some CPUs time loads only in the group of another event. */
	return event_parser__add(parser,
				 has_event(parser->pmu_root, "mem-loads-aux")
					 ? "{mem-loads-aux,mem-loads:pp}"
					 : "mem-loads:pp",
				 events);
}

static struct error *event__settle_rate(struct event_spec *event,
					const struct event_request *request, u64 most,
					u64 *slowed_to)
{
	struct perf_event_attr *attributes = &event->attributes;

	/* A tracepoint's program runs for every hit, so a frequency would save nothing. */
	if (event__is_tracepoint(event) && attributes->freq)
		return error__usage("%s is a tracepoint, and has no frequency; give it period=",
				    event->name);
	if (!attributes->sample_period) {
		u64 period = request->period ?: event__is_tracepoint(event);

		attributes->freq = !period;
		attributes->sample_period = period ?: request->frequency ?: EVENT_DEFAULT_FREQUENCY;
	}
	if (attributes->freq && attributes->sample_freq > most) {
		if (attributes->sample_freq != EVENT_MAX_FREQUENCY)
			*slowed_to = most;
		attributes->sample_freq = most;
	}
	if (event__is_clock(event) && event__fixed_period(event) < EVENT_MIN_CLOCK_PERIOD)
		return error__usage("%s counts nanoseconds, and cannot sample every %" PRIu64
				    "; give -c %" PRIu64 " or more",
				    event->name, event__fixed_period(event),
				    EVENT_MIN_CLOCK_PERIOD);
	return NULL;
}

static struct error *event__check_tracepoint(const struct event_spec *event)
{
	const struct perf_event_attr *attributes = &event->attributes;
	bool in_user = event__is_system_call(event);

	if (!event->format)
		return error__usage("%s is a tracepoint; name it as SYSTEM:NAME", event->name);
	if (in_user ? attributes->exclude_user : attributes->exclude_kernel)
		return error__usage(
			"%s would have no samples: they are all of %s; leave out the modifier",
			event->name, in_user ? "user code" : "the kernel");
	return NULL;
}

static void event__take_hardware_fields(struct event_spec *event, enum sample_field fields,
					u64 branch_filter)
{
	struct perf_event_attr *attributes = &event->attributes;
	bool is_of_core = attributes->type <= PERF_TYPE_RAW || event->cpus.len;

	event->fields =
		(fields & HARDWARE_FIELDS) | (attributes->branch_sample_type ? SAMPLE_BRANCHES : 0);
	/* The cycles that an abort has cost come with its cause, and only if both are asked for. */
	if (fields & SAMPLE_TRANSACTION) {
		event->fields |= SAMPLE_WEIGHT;
		attributes->sample_type |= PERF_SAMPLE_TRANSACTION;
	}
	if (event->fields & SAMPLE_WEIGHT)
		attributes->sample_type |= PERF_SAMPLE_WEIGHT;
	if (event->fields & SAMPLE_BRANCHES) {
		attributes->sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attributes->branch_sample_type =
			attributes->branch_sample_type ?: branch_filter ?: PERF_SAMPLE_BRANCH_ANY;
	}
	/* mem-loads-aux only leads a group, and cannot be precise. */
	if (fields & PRECISE_FIELDS && is_of_core && !event->least_precision &&
	    !strstr(event->name, "mem-loads-aux")) {
		attributes->precise_ip = EVENT_MAX_PRECISION;
		event->least_precision = 1;
	}
}

/* Each field goes to the events that can have it. */
static struct error *event_plan__take_fields(struct event_plan *plan, enum sample_field fields,
					     u64 branch_filter)
{
	enum sample_field missing = fields & HARDWARE_FIELDS;

	vec__for_each(event, &plan->events) {
		if (event__is_hardware(event))
			event__take_hardware_fields(event, fields, branch_filter);
		else if (event->attributes.branch_sample_type)
			return error__new(
				"cannot sample branches with %s: only a hardware event has "
				"branch records (LBR); leave out branch_type",
				event->name);
		else if (event__is_tracepoint(event))
			event->fields = fields & SAMPLE_TRACE;
		missing &= ~event->fields;
	}
	if (!missing)
		return NULL;
	return error__new("cannot sample %s with %s: only a hardware event has them; leave out -e, "
			  "or name one",
			  missing & SAMPLE_TRANSACTION ? "transactions (TSX)"
			  : missing & SAMPLE_WEIGHT    ? "weights (PEBS)"
						       : "branches (LBR)",
			  plan->events.at[0].name);
}

static bool event__is_on_any(const struct event_spec *event, const u32_vec *cpus)
{
	vec__for_each(cpu, cpus) {
		if (event__is_on(event, *cpu))
			return true;
	}
	return false;
}

static const struct event_spec *events__named(const event_vec *events, const char *name)
{
	vec__for_each(event, events) {
		if (!strcmp(event->name, name))
			return event;
	}
	return NULL;
}

/* Moves over the events, but for repeats and those of cores that are not sampled. */
static struct error *event_plan__choose(struct event_plan *plan, event_vec *parsed,
					const u32_vec *cpus)
{
	if (parsed->len > PROFILE_MAX_EVENTS)
		return error__usage("%zu events are too many; name at most %d", parsed->len,
				    PROFILE_MAX_EVENTS);
	vec__for_each(event, parsed) {
		const struct event_spec *twin = events__named(&plan->events, event->name);

		if (twin && (twin->attributes.type != event->attributes.type ||
			     twin->attributes.config != event->attributes.config ||
			     twin->attributes.sample_period != event->attributes.sample_period))
			return error__usage("two events are called %s; give one another name=",
					    event->name);
		if (!twin && event__is_on_any(event, cpus)) {
			vec__push(&plan->events, *event);
			*event = (struct event_spec){ 0 };
		}
	}
	if (parsed->at && !plan->events.len)
		return error__new(
			"cannot sample %s: its PMU is on none of the CPUs that are sampled; "
			"choose others with -C",
			parsed->at[0].name);
	return NULL;
}

struct error *event_plan__draw(struct event_plan *plan, const struct event_request *request,
			       enum sample_field fields, const u32_vec *cpus, const char *pmu_root)
{
	CLEANUP(event_parser__free) struct event_parser parser = EVENT_PARSER(pmu_root);
	CLEANUP(events__free) event_vec parsed = { 0 };
	u64 most = event__max_rate();

	if (fields & SAMPLE_TRANSACTION && !has_event(pmu_root, "tx-abort"))
		return error__new("cannot sample transactions: this machine has no TSX, or has it "
				  "switched off, so there is no tx-abort event; leave out "
				  "--transaction and the transaction key");
	vec__for_each(list, &request->lists)
		TRY(event_parser__add(&parser, *list, &parsed));
	if (!request->lists.len)
		TRY(add_default(&parser, fields, &parsed));
	TRY(event_plan__choose(plan, &parsed, cpus));
	vec__for_each(event, &plan->events) {
		/* An event of a whole CPU has no task to keep time by but the one that runs. */
		if (event->attributes.type == PERF_TYPE_SOFTWARE &&
		    event->attributes.config == PERF_COUNT_SW_TASK_CLOCK)
			event->attributes.config = PERF_COUNT_SW_CPU_CLOCK;
		if (event__is_tracepoint(event))
			TRY(event__check_tracepoint(event));
		TRY(event__settle_rate(event, request, most, &plan->slowed_to));
	}
	if (fields & SAMPLE_TRACE && parser.tracefs >= 0)
		plan->strings = tracefs__strings(parser.tracefs);
	return event_plan__take_fields(plan, fields, request->branch_filter);
}

struct error *event_plan__settle(struct event_plan *plan, const struct event_request *request,
				 enum sample_field fields, const u32_vec *cpus)
{
	TRY(event_plan__draw(plan, request, fields, cpus, PMU_ROOT));

	const struct event_spec *first = &plan->events.at[0];
	if (request->lists.len || fields & HARDWARE_FIELDS ||
	    event__is_supported(first, first->cpus.len ? first->cpus.at[0] : cpus->at[0]))
		return NULL;

	struct event_request instead = *request;
	instead.lists = (string_vec){ (char *[]){ "cpu-clock" }, 1 };
	event_plan__free(plan);
	plan->fell_back = true;
	return event_plan__draw(plan, &instead, fields, cpus, PMU_ROOT);
}

static bool have_one_rate(const struct event_spec *one, const struct event_spec *other)
{
	return one->attributes.freq == other->attributes.freq &&
	       one->attributes.sample_period == other->attributes.sample_period;
}

char *event_plan__describe(const struct event_plan *plan)
{
	size_t shown = plan->events.len > MAX_DESCRIBED ? 1 : plan->events.len, size;
	char *text;
	FILE *out = alloc__check(open_memstream(&text, &size));

	for (size_t i = 0; i < shown; i++) {
		const struct event_spec *event = &plan->events.at[i];
		u64 rate = event->attributes.sample_period;

		fprintf(out, "%s%s", i ? ", " : "", event->name);
		if (i + 1 < shown && have_one_rate(event, event + 1))
			continue;
		if (event->attributes.freq)
			fprintf(out, " at %" PRIu64 " Hz", rate);
		else if (rate > 1)
			fprintf(out, " every %" PRIu64, rate);
		else
			fputs(" every time", out);
	}
	if (shown < plan->events.len)
		fprintf(out, ", and %zu more events", plan->events.len - shown);
	fclose(out);
	return text;
}
