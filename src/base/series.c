#include "base/series.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/output.h"
#include "base/vec.h"

/* A zero stands for any digit. */
#define TIME_SHAPE ".00000000T000000.000Z"

struct series series__of(const char *path, const char *ending)
{
	const char *name = basename(path);

	return (struct series){ alloc__prefix(path, name - path),
				alloc__prefix(name, strlen(name) - strlen(ending)),
				alloc__string(ending) };
}

void series__free(struct series *series)
{
	free(series->folder);
	free(series->stem);
	free(series->ending);
}

char *series__next(struct series *series, u64 time)
{
	char text[sizeof(TIME_SHAPE)];
	struct tm parts;

	/* The clock may have been set back. */
	series->latest = MAX(time, series->latest + MILLISECOND);
	strftime(text, sizeof(text), "%Y%m%dT%H%M%S",
		 gmtime_r(&(time_t){ series->latest / SECOND }, &parts));
	return alloc__format("%s%s.%s.%03dZ%s", series->folder, series->stem, text,
			     (int)(series->latest % SECOND / MILLISECOND), series->ending);
}

/* Whether `name` is one of the series, with `extra` more characters at its end. */
static bool series__has(const struct series *series, const char *name, size_t extra)
{
	size_t stem = strlen(series->stem), ending = strlen(series->ending);

	if (strlen(name) != stem + strlen(TIME_SHAPE) + ending + extra ||
	    strncmp(name, series->stem, stem))
		return false;
	name += stem;
	for (const char *shape = TIME_SHAPE; *shape; shape++, name++) {
		if (*shape == '0' ? !isdigit((u8)*name) : *name != *shape)
			return false;
	}
	return !strncmp(name, series->ending, ending);
}

static int latest_first(const void *left, const void *right, void *context __unused_arg)
{
	return strcmp(*(char *const *)right, *(char *const *)left);
}

static void series__list(const struct series *series, DIR *folder, string_vec *whole,
			 string_vec *unfinished)
{
	const struct dirent *entry;
	struct stat status;

	while ((entry = readdir(folder))) {
		const char *name = entry->d_name;
		bool is_whole = series__has(series, name, 0);

		if ((is_whole ||
		     (*name == '.' && series__has(series, name + 1, strlen(OUTPUT_UNFINISHED)))) &&
		    !fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) &&
		    S_ISREG(status.st_mode))
			vec__push(is_whole ? whole : unfinished, alloc__string(name));
	}
}

static struct error *series__delete(const struct series *series, DIR *folder, const char *name)
{
	if (unlinkat(dirfd(folder), name, 0) && errno != ENOENT)
		return error__new("cannot delete %s%s: %m; delete it, or leave out --keep",
				  series->folder, name);
	return NULL;
}

struct error *series__prune(const struct series *series, size_t keep, const char *spared)
{
	CLEANUP(string_vec__free) string_vec whole = { 0 }, unfinished = { 0 };
	OWNED(closedir) DIR *folder = opendir(*series->folder ? series->folder : ".");
	const char *oldest = basename(spared);
	size_t kept = 1;

	if (!folder)
		return error__new("cannot list the folder of %s: %m; leave out --keep", spared);
	series__list(series, folder, &whole, &unfinished);
	vec__sort(&whole, latest_first, NULL);
	vec__for_each(name, &whole) {
		if (!strcmp(*name, basename(spared)))
			continue;
		if (kept++ < keep)
			oldest = *name;
		else
			TRY(series__delete(series, folder, *name));
	}
	vec__for_each(name, &unfinished) {
		if (kept >= keep && strcmp(*name + 1, oldest) < 0)
			TRY(series__delete(series, folder, *name));
	}
	return NULL;
}
