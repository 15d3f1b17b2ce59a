#include "capture/events/list.h"

#include <sched.h>

#include "base/file.h"
#include "capture/events/open.h"
#include "capture/events/parser.h"
#include "capture/events/pmu.h"
#include "capture/events/tracefs.h"
#include "formats/event_names.h"

/* Only the kernel knows: many PMUs count but do not sample, and few have every generic event. */
static bool can_sample(const char *name)
{
	CLEANUP(event_parser__free) struct event_parser parser = EVENT_PARSER(PMU_ROOT);
	CLEANUP(events__free) event_vec events = { 0 };
	OWNED(error__free) struct error *error = event_parser__add(&parser, name, &events);

	vec__for_each(event, &events) {
		event->attributes.freq = 1;
		event->attributes.sample_freq = 1;
		if (!error && event__is_supported(event, event->cpus.len ? event->cpus.at[0]
									 : (u32)sched_getcpu()))
			return true;
	}
	return false;
}

static void list_generic(u32 type, event_name_fn *take, void *context)
{
	CLEANUP(string_vec__free) string_vec names = { 0 };

	generic_events__list(type, &names);
	vec__for_each(name, &names) {
		if (can_sample(*name))
			take(context, *name, "");
	}
}

static void list_aliases(event_name_fn *take, void *context)
{
	CLEANUP(pmus__free) pmu_vec pmus = { 0 };

	pmus__find(&pmus, PMU_ROOT, "*", "events");
	vec__for_each(pmu, &pmus) {
		CLEANUP(string_vec__free) string_vec aliases = { 0 };

		pmu__list_aliases(pmu, &aliases);
		vec__for_each(alias, &aliases) {
			OWNED(free) char *name = alloc__format("%s/%s/", pmu->name, *alias);
			OWNED(free) char *terms = pmu__alias(pmu, *alias);

			if (terms && can_sample(name))
				take(context, name, terms);
		}
	}
}

static struct error *list_pfm(event_name_fn *take, void *context)
{
	struct pfm *pfm;

	/* The library goes by the model of the CPU, which a guest without counters has too. */
	if (!can_sample("cycles"))
		return NULL;
	TRY(pfm__open(&pfm));
	pfm__list(pfm, take, context);
	pfm__close(pfm);
	return NULL;
}

static struct error *list_tracepoints(event_name_fn *take, void *context)
{
	CLEANUP(string_vec__free) string_vec names = { 0 };
	CLEANUP(fd__close) int tracefs = -1;

	TRY(tracefs__open(&tracefs));
	tracefs__find(tracefs, "*", "*", &names);
	vec__for_each(name, &names)
		take(context, *name, "");
	return NULL;
}

struct error *events__list(enum event_kind kind, event_name_fn *take, void *context)
{
	static const u32 types[] = { [EVENT_HARDWARE] = PERF_TYPE_HARDWARE,
				     [EVENT_SOFTWARE] = PERF_TYPE_SOFTWARE,
				     [EVENT_CACHE] = PERF_TYPE_HW_CACHE };

	if (kind == EVENT_TRACEPOINT)
		return list_tracepoints(take, context);
	if (kind == EVENT_PFM)
		return list_pfm(take, context);
	if (kind == EVENT_PMU)
		list_aliases(take, context);
	else
		list_generic(types[kind], take, context);
	return NULL;
}
