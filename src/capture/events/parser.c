#include "capture/events/parser.h"

#include <ctype.h>

#include "base/file.h"
#include "capture/events/terms.h"
#include "capture/events/tracefs.h"
#include "formats/event_names.h"

/* One EVENT of a list, taken apart. It may stand for several. */
struct spelling {
	const char *text;
	char *name;
	/* Each is empty if there are none. */
	const char *terms, *modifiers;
	bool has_slashes;
	u32 group;
	event_vec *events;
};

void event_parser__free(struct event_parser *parser)
{
	fd__close(&parser->tracefs);
	error__free(parser->no_tracefs);
	pfm__close(parser->pfm);
}

/* Completes an event, and takes it over. It gets `name`, unless a term gives it another. */
static struct error *spelling__add(const struct spelling *spelling, struct event_spec event,
				   const struct pmu *pmu, const char *name)
{
	event.name = alloc__string(name);
	event.group = spelling->group;
	vec__push(spelling->events, event);
	TRY(event__set_terms(&vec__last(spelling->events), pmu, spelling->terms));
	return event__set_modifiers(&vec__last(spelling->events), spelling->modifiers);
}

/*
 * Adds an event for each PMU, with `word` as its first term. Where there are several, each is
 * named as it would be spelled by itself.
 */
static struct error *spelling__add_on_each(const struct spelling *spelling, const pmu_vec *pmus,
					   const char *word)
{
	OWNED(free)
	char *terms = alloc__format("%s%s%s", word, *word && *spelling->terms ? "," : "",
				    spelling->terms);
	struct spelling whole = *spelling;

	whole.terms = terms;
	vec__for_each(pmu, pmus) {
		OWNED(free)
		char *name = alloc__format("%s/%s/%s", pmu->name, terms, spelling->modifiers);
		struct event_spec event = { 0 };

		event__set_pmu(&event, pmu, false);
		TRY(spelling__add(&whole, event, pmu, pmus->len > 1 ? name : spelling->text));
	}
	return NULL;
}

/* Each of the ways to read a name adds no event if the name is not of its kind. */
typedef struct error *reading_fn(struct event_parser *parser, struct spelling spelling);

static struct error *as_pmu(struct event_parser *parser, struct spelling spelling)
{
	CLEANUP(pmus__free) pmu_vec pmus = { 0 };

	if (!spelling.has_slashes || !pmu__is_name(spelling.name))
		return NULL;
	pmus__find(&pmus, parser->pmu_root, spelling.name, "type");
	if (!pmus.len && !strcmp(spelling.name, "cpu")) {
		pmus__find_hybrid(&pmus, parser->pmu_root);
		if (!pmus.len)
			return error__new(
				"cannot sample %s: this machine has no hardware counters; "
				"try -e cpu-clock",
				spelling.text);
	}
	return spelling__add_on_each(&spelling, &pmus, "");
}

/* A generic event, a raw one, or one that sysfs names. */
static struct error *as_word(struct event_parser *parser, struct spelling spelling)
{
	OWNED(free) char *word = alloc__prefix(spelling.name, strcspn(spelling.name, ":"));
	struct event_spec event = { .attributes.type = PERF_TYPE_RAW };
	CLEANUP(pmus__free) pmu_vec pmus = { 0 };

	if (spelling.name[strlen(word)])
		spelling.modifiers = spelling.name + strlen(word) + 1;
	if (generic_event__find(word, &event.attributes) ||
	    raw_event__find(word, &event.attributes.config)) {
		if (event__is_hardware(&event))
			pmus__find_hybrid(&pmus, parser->pmu_root);
		if (!pmus.len)
			return spelling__add(&spelling, event, NULL, spelling.text);
	} else if (pmu__is_name(word)) {
		OWNED(free) char *file = alloc__format("events/%s", word);

		pmus__find(&pmus, parser->pmu_root, "*", file);
	}
	return spelling__add_on_each(&spelling, &pmus, word);
}

static struct error *as_tracepoints(struct event_parser *parser, struct spelling spelling)
{
	CLEANUP(string_vec__free) string_vec names = { 0 };
	OWNED(free) char *copy = alloc__string(spelling.name);
	char *rest = copy, *systems = strsep(&rest, ":"), *pattern = strsep(&rest, ":");

	/* libpfm4's names have two colons in a row, or capitals; a tracepoint's have no dots. */
	if (!pattern || !*pattern || isupper((u8)*systems) || strchr(spelling.name, '.'))
		return NULL;
	if (parser->tracefs < 0 && !parser->no_tracefs)
		parser->no_tracefs = tracefs__open(&parser->tracefs);
	if (parser->tracefs < 0)
		return NULL;
	spelling.modifiers = rest ?: spelling.modifiers;
	tracefs__find(parser->tracefs, systems, pattern, &names);
	vec__for_each(name, &names) {
		const char *suffix = spelling.text + strlen(systems) + 1 + strlen(pattern);
		OWNED(free) char *spelled = alloc__format("%s%s", *name, suffix);
		u64 id;
		char *format = tracefs__format(parser->tracefs, *name, &id);

		if (!format)
			return error__new("cannot read the format of %s: %m; run bpfprof with sudo",
					  *name);
		TRY(spelling__add(
			&spelling,
			(struct event_spec){ .attributes = { PERF_TYPE_TRACEPOINT, .config = id },
					     .format = format },
			NULL, spelled));
	}
	return NULL;
}

static struct error *as_pfm_event(struct event_parser *parser, struct spelling spelling)
{
	OWNED(free) char *name = alloc__string(spelling.name);
	CLEANUP(pmus__free) pmu_vec cores = { 0 };
	struct event_spec event = { 0 };
	const char *objection;

	if (!parser->pfm)
		TRY(pfm__open(&parser->pfm));
	/* A unit mask may look like a modifier, so those are taken off only if need be. */
	while (!pfm__encode(parser->pfm, name, &event.attributes, &objection)) {
		char *last = strrchr(name, ':');

		if (!last || !are_modifiers(last))
			return objection
				       ? error__usage("cannot sample %s: %s; see bpfprof list pfm",
						      spelling.text, objection)
				       : NULL;
		*last = '\0';
		spelling.modifiers = spelling.name + (last - name) + 1;
	}
	pmus__find_hybrid(&cores, parser->pmu_root);
	vec__for_each(core, &cores) {
		if (core->type == event.attributes.type)
			event__set_pmu(&event, core, false);
	}
	return spelling__add(&spelling, event, NULL, spelling.text);
}

static struct error *event_parser__add_event(struct event_parser *parser, const char *text,
					     u32 group, event_vec *events)
{
	static reading_fn *const readings[] = { as_pmu, as_word, as_tracepoints, as_pfm_event };
	OWNED(free) char *copy = alloc__string(text);
	char *opening = strchr(copy, '/'), *closing = strrchr(copy, '/');
	struct spelling spelling = { text, copy, "", "", opening, group, events };
	size_t before = events->len;

	if (opening && opening == closing)
		return error__usage("the terms of '%s' have no end; close them with a slash", text);
	if (opening) {
		*opening = *closing = '\0';
		spelling.terms = opening + 1;
		spelling.modifiers = closing + 1 + (closing[1] == ':');
	}
	for (size_t i = 0; i < ARRAY_SIZE(readings) && *copy && events->len == before; i++)
		TRY(readings[i](parser, spelling));
	if (events->len == before)
		return TAKE(parser->no_tracefs)
			       ?: error__usage("unknown event '%s'; try cycles or cpu-clock, or "
					       "see bpfprof list",
					       text);
	return NULL;
}

/* The next item of a list, without the spaces around it, for the caller to free. */
static char *take_item(const char **list)
{
	const char *start = *list + strspn(*list, " \t"),
		   *end = start + event_list__item_length(start);

	*list = *end ? end + 1 : NULL;
	while (end > start && isspace((u8)end[-1]))
		end--;
	return alloc__prefix(start, end - start);
}

/* Its modifiers are those of each member. */
static struct error *event_parser__add_group(struct event_parser *parser, char *text,
					     event_vec *events)
{
	char *closing = strchr(text, '}');
	const char *list = strchr(text, '{') + 1;

	if (!closing || closing < list || strchr(list, '{') || (closing[1] && closing[1] != ':'))
		return error__usage("'%s' is no group; write {EVENT,EVENT}[:MODIFIERS]", text);
	*closing = '\0';
	parser->groups++;
	while (list) {
		OWNED(free) char *member = take_item(&list);
		OWNED(free) char *whole = alloc__format("%s%s", member, closing + 1);

		TRY(event_parser__add_event(parser, whole, parser->groups, events));
	}
	return NULL;
}

struct error *event_parser__add(struct event_parser *parser, const char *list, event_vec *events)
{
	while (list) {
		OWNED(free) char *item = take_item(&list);

		if (item[strcspn(item, "{/")] == '{')
			TRY(event_parser__add_group(parser, item, events));
		else
			TRY(event_parser__add_event(parser, item, 0, events));
	}
	return NULL;
}
