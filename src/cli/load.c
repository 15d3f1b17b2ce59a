#include "cli/load.h"

#include <glob.h>
#include <unistd.h>

#include "cli/downloads.h"
#include "cli/show.h"
#include "cli/warnings.h"
#include "formats/input.h"

#define PERF_RECORDING "perf.data"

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
	vec__for_each(path, &files) {
		CLEANUP(damage__free) struct damage damage = { 0 };

		TRY(input__read(*path, profile, &options, &damage));
		if (!profile->events.len)
			return error__new(
				"cannot read %s: it ends before its first drain; record again",
				*path);
		if (warn)
			warn_of_damage(strcmp(*path, "-") ? *path : "standard input", &damage);
		if (damage.bytes || damage.chunks || damage.unfinished)
			profile__add_fact(profile, "damaged or cut short", *path);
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
