#include "profile/filter.h"

#include <math.h>

#define MAX_PATTERN_SIZE 65536
#define MAX_PATTERN_DEPTH 64

/* Steps to the last character before the brace that closes {N} or {N,M}. */
static double take_most_copies(const char **at)
{
	char *end;
	double copies = strtoul(*at + 1, &end, 10);

	if (*end == ',')
		copies = fmax(copies, strtoul(end + 1, &end, 10));
	*at = end - 1;
	return copies;
}

/* regcomp writes out every repetition, so a few nested ones would take all memory. */
static bool pattern_is_too_big(const char *at)
{
	double total = 0, last = 0, starts[MAX_PATTERN_DEPTH];
	size_t depth = 0;

	for (; *at && total <= MAX_PATTERN_SIZE && depth < MAX_PATTERN_DEPTH; at++) {
		if (*at == '(') {
			starts[depth++] = total++;
		} else if (*at == ')' && depth) {
			last = total - starts[--depth];
		} else if (*at == '+' || *at == '{') {
			double copies = *at == '+' ? 1 : take_most_copies(&at);

			total += last * copies;
			last += last * copies;
		} else if (!strchr("*?}", *at)) {
			at += *at == '\\' && at[1];
			total += last = 1;
		}
	}
	return total > MAX_PATTERN_SIZE || depth == MAX_PATTERN_DEPTH;
}

static void pattern__clear(regex_t **pattern)
{
	if (*pattern)
		regfree(*pattern);
	free(TAKE(*pattern));
}

static struct error *pattern__set(regex_t **pattern, const char *text)
{
	if (pattern_is_too_big(text))
		return error__usage("with its repetitions written out, the pattern has over 65,536 "
				    "characters or 63 nested groups; simplify it");

	OWNED(free) regex_t *regex = alloc__zeroed(1, sizeof(*regex));
	int failure = regcomp(regex, text, REG_EXTENDED | REG_NOSUB);
	char cause[128];

	if (failure) {
		regerror(failure, regex, cause, sizeof(cause));
		return error__usage("'%s' is not a regular expression: %s", text, cause);
	}
	pattern__clear(pattern);
	*pattern = TAKE(regex);
	return NULL;
}

static bool pattern__matches(const regex_t *pattern, const char *name)
{
	return pattern && !regexec(pattern, name, 0, NULL, 0);
}

struct error *filter__set_parent(struct filter *filter, const char *pattern)
{
	return pattern__set(&filter->parent, pattern);
}

struct error *filter__set_through(struct filter *filter, const char *pattern)
{
	return pattern__set(&filter->through, pattern);
}

void filter__free(struct filter *filter)
{
	string_vec__free(&filter->comms);
	string_vec__free(&filter->dsos);
	string_vec__free(&filter->symbols);
	vec__free(&filter->pids);
	vec__free(&filter->tids);
	vec__free(&filter->cpus);
	vec__free(&filter->times);
	pattern__clear(&filter->parent);
	pattern__clear(&filter->through);
}

/* For each string of the profile, whether it passes `list`. */
static bool *strings_passing(const struct profile *profile, const string_vec *list)
{
	bool *passes = alloc__zeroed(profile->strings.texts.len, sizeof(*passes));
	CLEANUP(strings__free) struct strings wanted;

	strings__init(&wanted);
	vec__for_each(item, list)
		strings__intern(&wanted, *item);
	for (size_t id = 0; id < profile->strings.texts.len; id++)
		passes[id] =
			!list->len || (id && strings__has(&wanted, profile__text(profile, id)));
	return passes;
}

static bool number_passes(const u32_vec *list, u32 number)
{
	return !list->len || u32_vec__has(list, number);
}

static void sieve__judge_contexts(struct sieve *sieve)
{
	const struct profile *profile = sieve->profile;
	const struct filter *filter = sieve->filter;
	OWNED(free) bool *comms = strings_passing(profile, &filter->comms);

	sieve->context_passes = alloc__zeroed(profile->contexts.len, sizeof(bool));
	for (size_t id = 0; id < profile->contexts.len; id++) {
		const struct context *context = &profile->contexts.at[id];
		const struct thread *thread = &profile->threads.at[context->thread];

		sieve->context_passes[id] =
			comms[context->comm] && number_passes(&filter->tids, thread->tid) &&
			number_passes(&filter->pids, profile->processes.at[thread->process].pid);
	}
}

static void sieve__judge_symbols(struct sieve *sieve)
{
	const struct profile *profile = sieve->profile;
	const struct filter *filter = sieve->filter;
	OWNED(free) bool *dsos = strings_passing(profile, &filter->dsos);
	OWNED(free) bool *names = strings_passing(profile, &filter->symbols);

	sieve->symbol_marks = alloc__zeroed(profile->symbols.len, sizeof(*sieve->symbol_marks));
	for (size_t id = 0; id < profile->symbols.len; id++) {
		const struct symbol *symbol = &profile->symbols.at[id];
		const struct binary *binary = &profile->binaries.at[symbol->binary];
		const char *name = profile__text(profile, symbol->name);
		u8 *marks = &sieve->symbol_marks[id];

		if ((dsos[binary->name] || dsos[binary->path]) && names[symbol->name] &&
		    !(filter->hide_nameless && symbol->nameless) &&
		    (binary->kernel || !filter->kernel_only))
			*marks |= SYMBOL_PASSES;
		if (symbol->binary != BINARY_UNKNOWN && pattern__matches(filter->parent, name))
			*marks |= SYMBOL_IS_PARENT;
		if (pattern__matches(filter->through, name))
			*marks |= SYMBOL_IS_THROUGH;
		if (filter->neighbours.symbol && !strcmp(filter->neighbours.symbol, name))
			*marks |= SYMBOL_HAS_NEIGHBOURS;
	}
}

void sieve__init(struct sieve *sieve, const struct filter *filter, const struct profile *profile)
{
	*sieve = (struct sieve){ .filter = filter,
				 .profile = profile,
				 .duration = profile->duration };
	sieve->required = (filter->exclude_other ? SYMBOL_IS_PARENT : 0) |
			  (filter->through ? SYMBOL_IS_THROUGH : 0) |
			  (filter->neighbours.symbol ? SYMBOL_HAS_NEIGHBOURS : 0);
	sieve->sought = sieve->required | (filter->parent ? SYMBOL_IS_PARENT : 0);
	sieve__judge_contexts(sieve);
	sieve__judge_symbols(sieve);
	if (filter->times.len)
		sieve->slot_passes = time_ranges__select(&filter->times, profile, &sieve->duration);
}

void sieve__free(struct sieve *sieve)
{
	free(sieve->context_passes);
	free(sieve->slot_passes);
	free(sieve->symbol_marks);
}

/* Returns the marks that were found, of those that are sought. */
static u8 sieve__search(const struct sieve *sieve, stack_id stack, string_id *parent)
{
	const struct profile *profile = sieve->profile;
	frame_id frames[PROFILE_MAX_FRAMES];
	size_t count = profile__unwind(profile, stack, sieve->filter->scope, frames);
	u8 found = 0;

	for (size_t i = 0; i < count && found != sieve->sought; i++) {
		symbol_id symbol = profile->frames.at[frames[i]].symbol;

		if (sieve->symbol_marks[symbol] & ~found & SYMBOL_IS_PARENT)
			*parent = profile->symbols.at[symbol].name;
		found |= sieve->symbol_marks[symbol] & sieve->sought;
	}
	return found;
}

enum verdict sieve__judge(const struct sieve *sieve, const struct row *row, string_id *parent)
{
	const struct profile *profile = sieve->profile;
	const struct filter *filter = sieve->filter;
	frame_id leaf = profile->stacks.at[row->stack].frame;
	bool is_branch = profile__is_branch(profile, row);

	if (is_branch != filter__counts_branches(filter, &profile->events.at[row->event]) ||
	    !number_passes(&filter->cpus, row->cpu) ||
	    (sieve->slot_passes && !sieve->slot_passes[row->slot]))
		return VERDICT_OUTSIDE;
	if (!sieve->context_passes[row->context] ||
	    !(sieve->symbol_marks[profile->frames.at[leaf].symbol] & SYMBOL_PASSES))
		return VERDICT_HIDDEN;
	*parent = STRING_EMPTY;
	if (sieve->sought && sieve->required & ~sieve__search(sieve, row->stack, parent))
		return VERDICT_HIDDEN;
	return VERDICT_SHOWN;
}
