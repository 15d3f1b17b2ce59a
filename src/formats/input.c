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

enum format {
	FORMAT_NONE,
	FORMAT_RECORDING,
	FORMAT_PERF_DATA,
	FORMAT_FOLDED,
};

static struct error *read_failure(void)
{
	return error__new("%m; %s", errno == EACCES
					    ? "run as the user who recorded it, or with sudo"
					    : HOW_TO_RECORD);
}

static enum format format_of(const char *start, size_t size)
{
	if (recording__recognise(start, size))
		return FORMAT_RECORDING;
	if (perf_header__recognise(start, size))
		return FORMAT_PERF_DATA;
	return size && !memchr(start, '\0', size) ? FORMAT_FOLDED : FORMAT_NONE;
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

/* Replaces a stream that cannot go back by a temporary file, with `start` and the rest. */
static struct error *spool(FILE **in, const char *start, size_t size)
{
	OWNED(fclose) FILE *copy = fdopen(memfd_create("input", MFD_CLOEXEC), "w+");
	char block[64 * KIB];

	while (copy && size && fwrite(start, size, 1, copy))
		size = fread((void *)(start = block), 1, sizeof(block), *in);
	if (!copy || size || fflush(copy))
		return error__new("cannot keep it in memory: %m; save it to a file first");
	if (ferror(*in))
		return read_failure();
	fclose(*in);
	*in = TAKE(copy);
	return NULL;
}

static struct error *read_recording(int fd, struct profile *profile,
				    const struct input_options *options, struct damage *damage)
{
	const struct input_wishes *wishes = &options->wishes;
	struct enrichment wanted = { wishes->inlines, wishes->lines, .finder = options->finder,
				     .first_binary = profile->binaries.len };
	CLEANUP(vec__free) byte_vec bytes = { 0 };

	if (lseek(fd, 0, SEEK_SET) || !file__read_all(fd, &bytes))
		return read_failure();
	TRY(recording__read(cursor__over(bytes.at, bytes.len), profile, wishes->time_step, damage));
	if (options->finder && *finder__root(options->finder))
		profile__enrich(profile, &(object_vec){ 0 }, wanted);
	return NULL;
}

static struct error *read_stream(FILE **in, struct profile *profile,
				 const struct input_options *options, struct damage *damage)
{
	char start[START_SIZE];
	struct stat status;

	if (!*in || fstat(fileno(*in), &status))
		return read_failure();
	if (S_ISDIR(status.st_mode))
		return perf_data__read(fileno(*in), profile, options, damage);

	/* Look before reading on: it may be huge, or never end. */
	size_t size = fread(start, 1, sizeof(start), *in);
	enum format format = format_of(start, size);
	if (format == FORMAT_NONE)
		return ferror(*in) ? read_failure() : unknown_format(start, size);
	if (!S_ISREG(status.st_mode))
		TRY(spool(in, start, size));
	rewind(*in);

	if (format == FORMAT_RECORDING)
		return read_recording(fileno(*in), profile, options, damage);
	if (format == FORMAT_PERF_DATA)
		return perf_data__read(fileno(*in), profile, options, damage);
	return folded__read(*in, profile);
}

struct error *input__read(const char *path, struct profile *profile,
			  const struct input_options *options, struct damage *damage)
{
	bool standard = !strcmp(path, "-");
	OWNED(fclose) FILE *in = standard ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");

	*damage = (struct damage){ 0 };
	return error__wrap(read_stream(&in, profile, options, damage), "cannot read %s",
			   standard ? "standard input" : path);
}
