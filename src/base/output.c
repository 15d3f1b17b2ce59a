#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static struct error *output__failure(const struct output *output)
{
	const char *remedy = "";

	if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
		remedy = "; make room, or name another file with -o";
	else if (output->stream != stdout)
		remedy = "; name another file with -o";
	return error__new("cannot write %s: %m%s", output->path, remedy);
}

static int open_temporary(struct output *output, mode_t mode)
{
	mode_t mask = umask(0);

	umask(mask);
	OWNED(free) char *hidden = alloc__format(".%s" OUTPUT_UNFINISHED, basename(output->path));
	OWNED(free) char *name = path__beside(output->path, hidden);
	int fd = mkostemp(name, O_CLOEXEC);
	if (fd >= 0) {
		output->temporary = TAKE(name);
		fchmod(fd, mode & ~mask);
	}
	return fd;
}

static int open_destination(struct output *output, mode_t mode)
{
	struct stat status;

	if (lstat(output->path, &status))
		return open_temporary(output, mode);

	/* A link that somebody else planted is replaced, never followed. */
	if (S_ISLNK(status.st_mode) && (status.st_uid == 0 || status.st_uid == geteuid()) &&
	    !stat(output->path, &status) && S_ISREG(status.st_mode)) {
		char *target = realpath(output->path, NULL);

		if (!target)
			return -1;
		free(output->path);
		output->path = target;
	}
	if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
		return open_temporary(output, mode);
	return open(output->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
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

struct error *output__publish(struct output *output)
{
	TRY(output__flush(output));
	if (!output->temporary)
		return NULL;

	OWNED(free) char *old = alloc__format("%s.old", output->path);
	if (output->keep_old && rename(output->path, old) && errno != ENOENT)
		return error__new("cannot keep the earlier %s as %s: %m; name another file with -o",
				  output->path, old);
	if (rename(output->temporary, output->path))
		return output__failure(output);
	free(TAKE(output->temporary));
	return NULL;
}

void output__close(struct output *output)
{
	if (output->stream && output->stream != stdout)
		fclose(output->stream);
	if (output->temporary)
		unlink(output->temporary);
	free(output->temporary);
	free(output->path);
	*output = (struct output){ 0 };
}
