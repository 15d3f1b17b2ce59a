#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/user.h"

/* A drain then goes out in one write, so a kill seldom cuts one. */
#define BUFFER_SIZE (256 * KIB)
#define NEW_FILE (O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC)

static struct error *output__failure(const struct output *output)
{
	const char *remedy = "";

	if (errno == ELOOP)
		return error__new(
			"cannot write %s: a link on the way loops, is another user's, or leads "
			"where its owner may not write; name the place itself with -o",
			output->path);
	if (errno == EPIPE)
		remedy = "; its reader has gone";
	else if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
		remedy = "; make room, or name another file with -o";
	else if (output->stream != stdout)
		remedy = "; name another file with -o";
	return error__new("cannot write %s: %m%s", output->path, remedy);
}

int output__create(int folder, const char *name, mode_t mode)
{
	int fd = openat(folder, name, NEW_FILE, mode);
	struct user caller = user__caller();

	/* Some file systems have no owners, and some do not let root give files away. */
	if (fd >= 0 && user__called_sudo() && fchown(fd, caller.uid, caller.gid))
		errno = 0;
	return fd;
}

static int open_temporary(struct output *output, mode_t mode)
{
	const int digits = strlen(OUTPUT_UNFINISHED) - 1;
	struct stat earlier;
	int fd;

	/* What was private stays so. */
	if (!fstatat(output->to.folder, output->to.name, &earlier, AT_SYMLINK_NOFOLLOW))
		mode &= earlier.st_mode | S_IRWXU;

	do {
		free(output->temporary);
		output->temporary =
			alloc__format(".%.*s.%0*x", NAME_MAX - digits - 2, output->to.name, digits,
				      arc4random_uniform(1 << 4 * digits));
		fd = output__create(output->to.folder, output->temporary, mode);
	} while (fd < 0 && errno == EEXIST);
	if (fd < 0)
		free(TAKE(output->temporary));
	return fd;
}

static int open_destination(struct output *output, mode_t mode)
{
	struct destination *to = &output->to;

	if (!destination__find(to, output->path))
		return -1;
	if (to->kind == DESTINATION_FILE)
		return open_temporary(output, mode);
	/* Whoever opened that descriptor has emptied its file, or means it to be added to. */
	return openat(to->folder, to->name,
		      O_WRONLY | O_NOCTTY | O_CLOEXEC |
			      (to->kind == DESTINATION_DESCRIPTOR ? O_APPEND : O_NOFOLLOW));
}

struct error *output__open(struct output *output, const char *path, mode_t mode, bool keep_old)
{
	if (!strcmp(path, "-")) {
		*output = (struct output){ .stream = stdout,
					   .path = alloc__string("standard output") };
		return NULL;
	}
	*output = (struct output){ .path = alloc__string(path), .keep_old = keep_old };

	int fd = open_destination(output, mode);
	if (fd < 0)
		return output__failure(output);
	output->stream = alloc__check(fdopen(fd, "w"));
	output->buffer = alloc__resize(NULL, BUFFER_SIZE, 1);
	setvbuf(output->stream, output->buffer, _IOFBF, BUFFER_SIZE);
	return NULL;
}

struct error *output__flush(struct output *output)
{
	return fflush(output->stream) || ferror(output->stream) ? output__failure(output) : NULL;
}

struct error *output__sync(struct output *output)
{
	TRY(output__flush(output));
	return fdatasync(fileno(output->stream)) ? output__failure(output) : NULL;
}

static bool output__rename(const struct output *output, const char *from, const char *to)
{
	return !renameat(output->to.folder, from, output->to.folder, to);
}

struct error *output__publish(struct output *output)
{
	const char *name = output->to.name;

	TRY(output__flush(output));
	if (!output->temporary)
		return NULL;
	/* A file system across a network tells of a failed write only at a close. */
	if (close(dup(fileno(output->stream))))
		return output__failure(output);

	OWNED(free) char *old = alloc__format("%s.old", name);
	bool moved = output->keep_old && output__rename(output, name, old);
	if (output->keep_old && !moved && errno != ENOENT)
		return error__new("cannot keep the earlier %s as %s: %m; name another file with -o",
				  output->path, old);
	if (!output__rename(output, output->temporary, name)) {
		struct error *error = output__failure(output);

		if (moved)
			output__rename(output, old, name);
		return error;
	}
	free(TAKE(output->temporary));
	return NULL;
}

void output__close(struct output *output)
{
	if (output->stream && output->stream != stdout)
		fclose(output->stream);
	if (output->temporary)
		unlinkat(output->to.folder, output->temporary, 0);
	destination__free(&output->to);
	free(output->temporary);
	free(output->buffer);
	free(output->path);
	*output = (struct output){ 0 };
}
