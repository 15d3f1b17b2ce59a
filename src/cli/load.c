#include "cli/load.h"

#include <errno.h>
#include <glob.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file_version.h"
#include "cli/downloads.h"
#include "cli/show.h"
#include "cli/warnings.h"
#include "formats/input.h"

#define PERF_RECORDING "perf.data"
#define PROGRESS_AFTER (200 * MILLISECOND)
#define PROGRESS_EVERY (100 * MILLISECOND)

void load__default_input(path_vec *paths)
{
	if (!paths->len)
		vec__push(paths, access(DEFAULT_RECORDING, F_OK) && !access(PERF_RECORDING, F_OK)
					 ? PERF_RECORDING
					 : DEFAULT_RECORDING);
}

/* A pattern that is no file's name stands for all that it matches. */
static void expand(const path_vec *paths, string_vec *files)
{
	vec__for_each(path, paths) {
		CLEANUP(globfree) glob_t found = { 0 };

		if (!access(*path, F_OK) || glob(*path, 0, NULL, &found))
			vec__push(files, alloc__string(*path));
		for (size_t i = 0; i < found.gl_pathc; i++)
			vec__push(files, alloc__string(found.gl_pathv[i]));
	}
}

/* Fails if writing to `output`, which may be NULL, would replace `input`. */
static struct error *spare(const char *output, const char *input)
{
	struct stat a, b;

	if (output && !stat(output, &a) && S_ISREG(a.st_mode) &&
	    !(strcmp(input, "-") ? stat(input, &b) : fstat(STDIN_FILENO, &b)) &&
	    file_status__same_file(&a, &b))
		return error__usage("%s is the recording itself; name another file with --output",
				    output);
	return NULL;
}

static struct error *load(struct settings *settings, path_vec *paths, bool warn,
			  struct profile **result)
{
	OWNED(profile__free) struct profile *profile = profile__new();
	OWNED(debuginfod__close) struct debuginfod *servers = downloads__open(settings->quiet);
	CLEANUP(string_vec__free) string_vec files = { 0 };
	struct input_options options = settings->input;

	options.servers = servers;
	load__default_input(paths);
	expand(paths, &files);
	vec__for_each(path, &files)
		TRY(spare(settings->output, *path));
	vec__for_each(path, &files) {
		CLEANUP(damage__free) struct damage damage = { 0 };
		bool all_whole = path == files.at || profile->whole_run;

		TRY(input__read(*path, profile, &options, &damage));
		profile->whole_run &= all_whole;
		if (!profile->events.len)
			return error__new(
				"cannot read %s: it ends before its first drain; record again",
				*path);
		if (warn)
			warn_of_damage(strcmp(*path, "-") ? *path : "standard input", &damage);
		if (damage.bytes || damage.chunks || damage.unfinished)
			profile__add_fact(profile, DAMAGE_FACT, *path);
	}
	for (event_id event = 0; warn && event < profile->events.len; event++)
		warn_of_losses(&profile->events.at[event].ledger);
	if (servers)
		profile__enrich(profile, &(object_vec){ 0 },
				(struct enrichment){ options.wishes.inlines, options.wishes.lines,
						     servers });
	show__derive_events(settings, profile, false);
	TRY(settings__fit(settings, profile));
	if (warn) {
		warn_of_missing_fields(&settings->view, profile);
		warn_of_coarse_times(&settings->view, profile);
	}
	*result = TAKE(profile);
	return NULL;
}

struct error *load__profile(struct settings *settings, path_vec *paths, struct profile **profile)
{
	return load(settings, paths, true, profile);
}

struct error *load__again(struct settings *settings, path_vec *paths, struct profile **profile)
{
	return load(settings, paths, false, profile);
}

/* Not every part of a load says how far it is, so a thread keeps the line going. */
struct progress {
	sem_t over;
	_Atomic u32 percent;
};

static void note_progress(void *progress, u64 done, u64 total)
{
	((struct progress *)progress)->percent = percent(done, total);
}

static bool progress__ends_by(struct progress *progress, u64 deadline)
{
	const struct timespec until = clock__to_timespec(deadline);

	return !sem_clockwait(&progress->over, CLOCK_MONOTONIC, &until);
}

/* The cursor is left at the start of the line, so that a warning goes over it. */
static void *show_progress(void *context)
{
	struct progress *progress = context;
	u64 start = clock__now(), due = start + PROGRESS_AFTER;

	for (; !progress__ends_by(progress, due); due = clock__now() + PROGRESS_EVERY) {
		u32 share = progress->percent;

		printf("bpfprof: loading, %.1f s", (double)(clock__now() - start) / SECOND);
		if (share)
			printf(", %u%%", share);
		fputs("\033[K\r", stdout);
		fflush(stdout);
	}
	fputs(due > start + PROGRESS_AFTER ? "\033[K" : "", stdout);
	fflush(stdout);
	return NULL;
}

struct error *load__with_progress(struct settings *settings, struct profile **profile)
{
	struct progress progress = { 0 };
	pthread_t thread;

	sem_init(&progress.over, false, 0);
	errno = pthread_create(&thread, NULL, show_progress, &progress);
	if (errno)
		return error__new("cannot start a thread: %m");
	settings->input.progress = note_progress;
	settings->input.context = &progress;

	struct error *error = load__profile(settings, &settings->inputs, profile);
	settings->input.progress = NULL;
	settings->input.context = NULL;
	sem_post(&progress.over);
	pthread_join(thread, NULL);
	return error;
}
