#include "profile/filter.h"

static void filter__clear_parent(struct filter *filter)
{
	if (filter->parent)
		regfree(filter->parent);
	free(TAKE(filter->parent));
}

struct error *filter__set_parent(struct filter *filter, const char *pattern)
{
	OWNED(free) regex_t *regex = alloc__zeroed(1, sizeof(*regex));
	int failure = regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB);
	char cause[128];

	if (failure) {
		regerror(failure, regex, cause, sizeof(cause));
		return error__usage("'%s' is not a regular expression: %s", pattern, cause);
	}
	filter__clear_parent(filter);
	filter->parent = TAKE(regex);
	return NULL;
}

void filter__free(struct filter *filter)
{
	string_vec__free(&filter->comms);
	string_vec__free(&filter->dsos);
	string_vec__free(&filter->symbols);
	vec__free(&filter->pids);
	vec__free(&filter->tids);
	vec__free(&filter->cpus);
	filter__clear_parent(filter);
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

	sieve->symbol_passes = alloc__zeroed(profile->symbols.len, sizeof(bool));
	sieve->symbol_is_parent = alloc__zeroed(profile->symbols.len, sizeof(bool));
	for (size_t id = 0; id < profile->symbols.len; id++) {
		const struct symbol *symbol = &profile->symbols.at[id];
		const struct binary *binary = &profile->binaries.at[symbol->binary];

		sieve->symbol_passes[id] = (dsos[binary->name] || dsos[binary->path]) &&
					   names[symbol->name] &&
					   !(filter->hide_nameless && symbol->nameless) &&
					   (binary->kernel || !filter->kernel_only);
		sieve->symbol_is_parent[id] =
			filter->parent && symbol->binary != BINARY_UNKNOWN &&
			!regexec(filter->parent, profile__text(profile, symbol->name), 0, NULL, 0);
	}
}

void sieve__init(struct sieve *sieve, const struct filter *filter, const struct profile *profile)
{
	*sieve = (struct sieve){ .filter = filter, .profile = profile };
	sieve__judge_contexts(sieve);
	sieve__judge_symbols(sieve);
}

void sieve__free(struct sieve *sieve)
{
	free(sieve->context_passes);
	free(sieve->symbol_passes);
	free(sieve->symbol_is_parent);
}

static string_id sieve__parent(const struct sieve *sieve, stack_id stack)
{
	const struct profile *profile = sieve->profile;
	frame_id frames[PROFILE_MAX_FRAMES];
	size_t count = profile__unwind(profile, stack, sieve->filter->scope, frames);

	for (size_t i = 0; i < count; i++) {
		symbol_id symbol = profile->frames.at[frames[i]].symbol;

		if (sieve->symbol_is_parent[symbol])
			return profile->symbols.at[symbol].name;
	}
	return STRING_EMPTY;
}

enum verdict sieve__judge(const struct sieve *sieve, const struct row *row, string_id *parent)
{
	const struct profile *profile = sieve->profile;
	const struct filter *filter = sieve->filter;
	frame_id leaf = profile->stacks.at[row->stack].frame;

	if (!number_passes(&filter->cpus, row->cpu))
		return VERDICT_OUTSIDE;
	if (!sieve->context_passes[row->context] ||
	    !sieve->symbol_passes[profile->frames.at[leaf].symbol])
		return VERDICT_HIDDEN;
	*parent = filter->parent ? sieve__parent(sieve, row->stack) : STRING_EMPTY;
	return filter->exclude_other && *parent == STRING_EMPTY ? VERDICT_HIDDEN : VERDICT_SHOWN;
}
