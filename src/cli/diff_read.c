#include "cli/diff_read.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "cli/load.h"
#include "cli/warnings.h"
#include "formats/folded_input.h"

struct readers {
	const struct settings *settings;
	run_vec *runs;
	atomic_size_t next;
	/* By run. */
	struct error **errors;
};

static struct error *read_run(const struct settings *settings, struct run *run)
{
	/* Loading fits the keys to the file, and with them the parent pattern. Both stay here. */
	struct settings copy = *settings;
	const char *path = run->name;

	copy.view.filter.parent = NULL;

	struct error *error = load__profile(&copy, &(path_vec){ &path, 1, 1 }, &run->profile);
	filter__free(&(struct filter){ .parent = copy.view.filter.parent });
	if (error)
		return strstr(error->message, path) ? error : error__wrap(error, "%s", path);
	run->folded = !strcmp(run__event_name(run, EVENT_FIRST), FOLDED_EVENT);
	return NULL;
}

static void *readers__work(void *context)
{
	struct readers *readers = context;

	for (size_t i; (i = readers->next++) < readers->runs->len;) {
		if (!readers->runs->at[i].profile)
			readers->errors[i] = read_run(readers->settings, &readers->runs->at[i]);
	}
	return NULL;
}

/* Reads the runs that have no profile. */
static struct error *read_missing(const struct settings *settings, run_vec *runs)
{
	OWNED(free) struct error **errors = alloc__zeroed(runs->len, sizeof(*errors));
	struct readers readers = { settings, runs, 0, errors };
	CLEANUP(vec__free) VEC(pthread_t) threads = { 0 };
	struct error *first = NULL;
	pthread_t thread;
	cpu_set_t cpus = { 0 };

	sched_getaffinity(0, sizeof(cpus), &cpus);
	while (threads.len + 1 < MIN(runs->len, (size_t)CPU_COUNT(&cpus)) &&
	       !pthread_create(&thread, NULL, readers__work, &readers))
		vec__push(&threads, thread);
	readers__work(&readers);
	vec__for_each(started, &threads)
		pthread_join(*started, NULL);
	for (size_t i = runs->len; i--;) {
		if (errors[i]) {
			error__free(first);
			first = errors[i];
		}
	}
	return first;
}

/* Folded text may name inlined functions, which a perf.data file gives only when asked. */
static struct error *reread_with_inlines(struct settings *settings, run_vec *runs)
{
	if (!runs__odd_folded(runs) || settings->input.wishes.inlines ||
	    settings->view.filter.scope.no_inlines)
		return NULL;
	settings->input.wishes.inlines = true;
	vec__for_each(run, runs) {
		if (run->profile->clock_times && strcmp(run->name, "-"))
			profile__free(TAKE(run->profile));
	}
	return read_missing(settings, runs);
}

struct error *diff_read__all(struct settings *settings, run_vec *runs)
{
	struct filter *filter = &settings->view.filter;
	bool names_times = false;

	/* Like perf, count branches only for a key that is about them. */
	filter->no_branches |= !(settings->input.wishes.fields & SAMPLE_BRANCHES);
	settings->input.wishes.branches = !filter->no_branches;
	/* They tell which executable is the main one. */
	settings->input.wishes.ready_stacks = true;
	TRY(read_missing(settings, runs));
	TRY(reread_with_inlines(settings, runs));

	vec__for_each(range, &filter->times)
		names_times |= !range->is_share;
	vec__for_each(run, runs) {
		/* The key `time` pairs only if it counts from the start of each run. */
		run->profile->clock_times &= names_times;
		if (run == runs->at || run->side != run[-1].side)
			warn_of_missing_names(run->profile);
	}
	return NULL;
}
