#include "formats/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "formats/enrich.h"
#include "formats/folded_input.h"
#include "formats/perf/header.h"
#include "formats/perf/perf_data.h"
#include "formats/recording.h"

#define HOW_TO_RECORD "make one with 'bpfprof record', or name another with -i"
#define START_SIZE (4 * KIB)

static struct error *read_failure(int cause)
{
	return error__new("%s; %s", strerror(cause),
			  cause == EACCES ? "run as the user who recorded it, or with sudo"
					  : HOW_TO_RECORD);
}

static struct error *unknown_format(const char *start, size_t size)
{
	if (size >= 2 && (!memcmp(start, "\xff\xfe", 2) || !memcmp(start, "\xfe\xff", 2)))
		return error__new("it is text in UTF-16; save it as UTF-8");
	if (size >= 2 && (!memcmp(start, "\x1f\x8b", 2) || !memcmp(start, "\x28\xb5", 2) ||
			  !memcmp(start, "\xfd\x37", 2)))
		return error__new("it is compressed; unpack it, or pipe it unpacked to -i -");
	return error__new("it is %s; " HOW_TO_RECORD,
			  size ? "not a bpfprof recording, a perf.data file or folded text"
			       : "empty");
}

/* perf.data is read twice, so a pipe's is kept in a file in memory. */
static struct error *read_perf_pipe(struct intake *in, struct profile *profile,
				    const struct input_options *options, struct damage *damage)
{
	const u64 limit = (u64)sysconf(_SC_PHYS_PAGES) / 2 * getpagesize();
	CLEANUP(fd__close) int copy = memfd_create("input", MFD_CLOEXEC);

	while (intake__fill(in, 1)) {
		ssize_t size = write(copy, in->ahead.at, cursor__left(&in->ahead));

		if (size < 0)
			return error__new("cannot keep it in memory: %m; save it to a file first");
		if (in->size > limit)
			return error__new("it would take more than half of this machine's memory; "
					  "save it to a file first");
		cursor__take(&in->ahead, size);
	}
	return perf_data__read(copy, profile, options, damage);
}

static struct error *read_recording(struct intake *in, struct profile *profile,
				    const struct input_options *options, struct damage *damage)
{
	const struct input_wishes *wishes = &options->wishes;
	struct enrichment wanted = { wishes->inlines, wishes->lines, .finder = options->finder,
				     .first_binary = profile->binaries.len };

	TRY(recording__read(in, profile, wishes, damage));
	if (options->finder && *finder__root(options->finder))
		profile__enrich(profile, &(object_vec){ 0 }, wanted);
	return NULL;
}

static struct error *read_any(struct intake *in, struct profile *profile,
			      const struct input_options *options, struct damage *damage)
{
	struct stat status;

	if (in->fd < 0 || fstat(in->fd, &status))
		return read_failure(errno);
	if (S_ISDIR(status.st_mode))
		return perf_data__read(in->fd, profile, options, damage);
	if (S_ISREG(status.st_mode))
		lseek(in->fd, 0, SEEK_SET);

	/* Look before reading on: it may be huge, or never end. */
	intake__fill(in, START_SIZE);

	const char *start = (const char *)in->ahead.at;
	size_t size = MIN(cursor__left(&in->ahead), START_SIZE);
	if (recording__recognise(start, size))
		return read_recording(in, profile, options, damage);
	if (perf_header__recognise(start, size))
		return S_ISREG(status.st_mode) ? perf_data__read(in->fd, profile, options, damage)
					       : read_perf_pipe(in, profile, options, damage);
	return size && !memchr(start, '\0', size) ? folded__read(in, profile)
						  : unknown_format(start, size);
}

struct error *input__read(const char *path, struct profile *profile,
			  const struct input_options *options, struct damage *damage)
{
	bool standard = !strcmp(path, "-");
	CLEANUP(fd__close) int fd = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	CLEANUP(intake__free) struct intake in = { fd };

	*damage = (struct damage){ 0 };

	struct error *error = read_any(&in, profile, options, damage);
	if (in.failure) {
		error__free(error);
		error = read_failure(in.failure);
	}
	return error__wrap(error, "cannot read %s", standard ? "standard input" : path);
}
