#include "formats/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "formats/recording.h"

#define HOW_TO_RECORD "make one with 'bpfprof record', or name another with -i"

static struct error *read_failure(void)
{
	return error__new("%m; %s", errno == EACCES
					    ? "run as the user who recorded it, or with sudo"
					    : HOW_TO_RECORD);
}

static struct error *read_descriptor(int fd, struct profile *profile,
				     const struct input_options *options, struct damage *damage)
{
	CLEANUP(vec__free) byte_vec bytes = { 0 };

	/* Look before reading on: it may be huge, or never end. */
	vec__reserve(&bytes, 4 * KIB);
	ssize_t size = read(fd, bytes.at, bytes.cap);
	if (size < 0)
		return read_failure();
	if (!recording__recognise(bytes.at, size))
		return error__new("it is %s; " HOW_TO_RECORD,
				  size ? "not a bpfprof recording" : "empty");

	bytes.len = size;
	if (!file__read_all(fd, &bytes))
		return read_failure();
	return recording__read(cursor__over(bytes.at, bytes.len), profile,
			       options->wishes.time_step, damage);
}

struct error *input__read(const char *path, struct profile *profile,
			  const struct input_options *options, struct damage *damage)
{
	bool standard = !strcmp(path, "-");
	CLEANUP(fd__close) int fd = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	return error__wrap(fd < 0 ? read_failure() : read_descriptor(fd, profile, options, damage),
			   "cannot read %s", standard ? "standard input" : path);
}
