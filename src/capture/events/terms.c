#include "capture/events/terms.h"

#include <ctype.h>
#include <errno.h>

#include "base/parse.h"
#include "formats/event_names.h"
#include "profile/event_kind.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

/* What perf needs to be told, and we do not. */
static const char *const ignored_terms[] = {
	"call-graph", "stack-size", "max-stack", "time",
	"inherit",    "no-inherit", "overwrite", "no-overwrite"
};

static const struct {
	const char *name;
	u64 bit;
	/* It selects branches, and does not only narrow down or describe them. */
	bool selects;
} branch_kinds[] = {
	{ "any", PERF_SAMPLE_BRANCH_ANY, true },
	{ "any_call", PERF_SAMPLE_BRANCH_ANY_CALL, true },
	{ "any_ret", PERF_SAMPLE_BRANCH_ANY_RETURN, true },
	{ "ind_call", PERF_SAMPLE_BRANCH_IND_CALL, true },
	{ "ind_jmp", PERF_SAMPLE_BRANCH_IND_JUMP, true },
	{ "call", PERF_SAMPLE_BRANCH_CALL, true },
	{ "cond", PERF_SAMPLE_BRANCH_COND, true },
	{ "abort_tx", PERF_SAMPLE_BRANCH_ABORT_TX, true },
	{ "stack", PERF_SAMPLE_BRANCH_CALL_STACK, true },
	{ "u", PERF_SAMPLE_BRANCH_USER },
	{ "k", PERF_SAMPLE_BRANCH_KERNEL },
	{ "hv", PERF_SAMPLE_BRANCH_HV },
	{ "in_tx", PERF_SAMPLE_BRANCH_IN_TX },
	{ "no_tx", PERF_SAMPLE_BRANCH_NO_TX },
	{ "no_flags", PERF_SAMPLE_BRANCH_NO_FLAGS },
	{ "no_cycles", PERF_SAMPLE_BRANCH_NO_CYCLES },
	{ "save_type", PERF_SAMPLE_BRANCH_TYPE_SAVE },
	{ "hw_index", PERF_SAMPLE_BRANCH_HW_INDEX },
	{ "priv", PERF_SAMPLE_BRANCH_PRIV_SAVE },
};

struct error *branch_filter__parse(const char *text, u64 *filter)
{
	CLEANUP(string_vec__free) string_vec words = { 0 };
	bool selects = false;

	TRY(parse__list(text, &words));
	*filter = 0;
	vec__for_each(word, &words) {
		size_t i = 0;

		while (i < ARRAY_SIZE(branch_kinds) && strcasecmp(*word, branch_kinds[i].name))
			i++;
		if (i == ARRAY_SIZE(branch_kinds))
			return error__usage(
				"unknown kind of branch '%s'; use any, any_call, any_ret, "
				"ind_call, ind_jmp, call, cond, abort_tx, in_tx, no_tx, u or k",
				*word);
		*filter |= branch_kinds[i].bit;
		selects |= branch_kinds[i].selects;
	}
	*filter |= selects ? 0 : PERF_SAMPLE_BRANCH_ANY;
	return NULL;
}

size_t event_list__item_length(const char *text)
{
	bool quoted = false, in_terms = false, in_group = false;
	const char *at;

	for (at = text; *at && (*at != ',' || quoted || in_terms || in_group); at++) {
		quoted ^= *at == '\'';
		in_terms ^= !quoted && *at == '/';
		if (!quoted && (*at == '{' || *at == '}'))
			in_group = *at == '{';
	}
	return at - text;
}

bool raw_event__find(const char *name, __u64 *config)
{
	if (*name++ != 'r')
		return false;
	name += strncmp(name, "0x", 2) ? 0 : 2;
	if (!*name || name[strspn(name, HEX_DIGITS)] || strlen(name) > 2 * sizeof(*config))
		return false;
	*config = strtoull(name, NULL, 16);
	return true;
}

void event__set_pmu(struct event_spec *event, const struct pmu *pmu, bool generic)
{
	if (!generic)
		event->attributes.type = pmu->type;
	else if (pmu->cpus.len)
		event->attributes.config |= (u64)pmu->type << PERF_PMU_TYPE_SHIFT;
	event->cpus.len = 0;
	vec__append(&event->cpus, pmu->cpus.at, pmu->cpus.len);
}

/* A term without a value is one. */
static struct error *term__number(const char *term, const char *text, u64 *value)
{
	char *end;

	text = text ?: "1";
	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	if (!isdigit((u8)*text) || *end || errno)
		return error__usage("%s=%s is no number; give it in decimal, or after 0x", term,
				    text);
	return NULL;
}

static struct error *event__set_rate(struct event_spec *event, const char *term, const char *text)
{
	u64 value;

	TRY(term__number(term, text ?: "", &value));
	event->attributes.freq = !strcmp(term, "freq");
	event->attributes.sample_period = value;
	return value - 1 < INT64_MAX
		       ? NULL
		       : error__usage("%s=%s is out of range; give 1 or more", term, text);
}

static struct error *event__set_branch_type(struct event_spec *event, const char *text)
{
	u64 filter;

	TRY(branch_filter__parse(text, &filter));
	event->attributes.branch_sample_type = filter;
	return NULL;
}

/* A term that sets bits of a config. */
static struct error *event__set_bits(struct event_spec *event, const struct pmu *pmu,
				     const char *term, const char *text)
{
	__u64 *word = attributes__config(&event->attributes, term);
	u64 value;

	if (!word && !pmu)
		return error__usage("unknown term '%s'; use period, freq or name", term);
	if (!word && !pmu__has_term(pmu, term))
		return error__usage("%s has no term or event '%s'; see %s/format, and bpfprof list",
				    pmu->name, term, pmu->path);
	TRY(term__number(term, text, &value));
	if (!word)
		return pmu__set_term(pmu, term, value, &event->attributes);
	*word = value;
	return NULL;
}

static struct error *event__set_value(struct event_spec *event, const struct pmu *pmu,
				      const char *term, const char *text)
{
	array__for_each(ignored, ignored_terms) {
		if (!strcmp(term, *ignored))
			return NULL;
	}
	if (!strcmp(term, "period") || !strcmp(term, "freq"))
		return event__set_rate(event, term, text);
	if (!strcmp(term, "branch_type"))
		return event__set_branch_type(event, text ?: "");
	if (strcmp(term, "name"))
		return event__set_bits(event, pmu, term, text);

	free(event->name);
	event->name = alloc__string(text ?: "");
	return *event->name ? NULL : error__usage("the name is empty; write name=WORD");
}

typedef struct error *term_fn(struct event_spec *event, const struct pmu *pmu, const char *term,
			      const char *text);

/* Cuts off the spaces and the quotes around a word. */
static char *unwrap(char *word)
{
	char *end = word + strlen(word);

	while (end > word && strchr(" '", end[-1]))
		*--end = '\0';
	return word + strspn(word, " '");
}

static struct error *each_term(struct event_spec *event, const struct pmu *pmu, const char *terms,
			       term_fn *set)
{
	while (*terms) {
		size_t length = event_list__item_length(terms);
		OWNED(free) char *copy = alloc__prefix(terms, length);
		char *text = copy, *term = unwrap(strsep(&text, "="));

		/* In sysfs, a question mark is for the user to fill in. */
		if (!text || strcmp(text, "?"))
			TRY(set(event, pmu, term, text ? unwrap(text) : NULL));
		terms += length + !!terms[length];
	}
	return NULL;
}

/* Between a PMU's slashes, a word may also be an event: one of its own, a generic or a raw one. */
static struct error *event__set_term(struct event_spec *event, const struct pmu *pmu,
				     const char *term, const char *text)
{
	if (!pmu || text || pmu__has_term(pmu, term))
		return event__set_value(event, pmu, term, text);

	OWNED(free) char *alias = pmu__alias(pmu, term);
	if (alias)
		return each_term(event, pmu, alias, event__set_value);
	if (raw_event__find(term, &event->attributes.config))
		return NULL;
	if (!generic_event__find(term, &event->attributes))
		return event__set_value(event, pmu, term, text);
	event__set_pmu(event, pmu, true);
	return NULL;
}

struct error *event__set_terms(struct event_spec *event, const struct pmu *pmu, const char *terms)
{
	return each_term(event, pmu, terms, event__set_term);
}

/* S, W and b say how perf reads a group or a count, and each of our events samples for itself. */
bool are_modifiers(const char *letters)
{
	return !letters[strspn(letters, EVENT_MODIFIERS ":")];
}

struct error *event__set_modifiers(struct event_spec *event, const char *letters)
{
	struct perf_event_attr *attributes = &event->attributes;
	size_t precision = attributes->precise_ip;

	for (const char *letter = letters; *letter; letter++)
		precision += *letter == 'p';
	if (!are_modifiers(letters) || precision > EVENT_MAX_PRECISION)
		return error__usage(
			"unknown event modifier ':%s'; use u, k, h, G, H, I, D, e, P, or up "
			"to three p",
			letters);
	if (strpbrk(letters, "ukh")) {
		attributes->exclude_user = !strchr(letters, 'u');
		attributes->exclude_kernel = !strchr(letters, 'k');
		attributes->exclude_hv = !strchr(letters, 'h');
	}
	if (strpbrk(letters, "GH")) {
		attributes->exclude_guest = !strchr(letters, 'G');
		attributes->exclude_host = !strchr(letters, 'H');
	}
	attributes->exclude_idle |= !!strchr(letters, 'I');
	attributes->pinned |= !!strchr(letters, 'D');
	attributes->exclusive |= !!strchr(letters, 'e');

	/* Only hardware has a skid to avoid. */
	if (event__is_hardware(event)) {
		attributes->precise_ip = strchr(letters, 'P') ? EVENT_MAX_PRECISION : precision;
		event->least_precision = precision;
	}
	return NULL;
}
