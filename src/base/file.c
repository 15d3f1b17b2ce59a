#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OWN_DESCRIPTOR "/proc/self/fd/%d"
/* Taken for a path, it leads nowhere. */
#define JAIL "/dev/null/jail-"
#define MAX_TRIES 16
#define MAX_WHOLE_FILE (256 * MIB)

void fd__close(int *fd)
{
	int cause = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = cause;
}

static int open_formatted(int flags, const char *format, va_list arguments) __printf(2, 0);
static int open_formatted(int flags, const char *format, va_list arguments)
{
	OWNED(free) char *path = alloc__vformat(format, arguments);

	return open(path, flags | O_CLOEXEC);
}

/* Takes over a descriptor of O_PATH. */
static int reopen_if_regular(int owned)
{
	CLEANUP(fd__close) int handle = owned;
	struct stat status;
	char path[32];

	if (handle < 0 || fstat(handle, &status))
		return -1;
	if (!S_ISREG(status.st_mode)) {
		errno = EINVAL;
		return -1;
	}
	snprintf(path, sizeof(path), OWN_DESCRIPTOR, handle);
	/* O_NONBLOCK: do not wait for the holder of a lease. */
	return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

int file__open_regular(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int handle = open_formatted(O_PATH, format, arguments);
	va_end(arguments);
	return reopen_if_regular(handle);
}

const char *file__problem(void)
{
	return errno == EINVAL ? "it is not a regular file" : strerrordesc_np(errno);
}

char *root__of_folder(int fd)
{
	return alloc__format(JAIL "%d", fd);
}

bool root__is_jail(const char *root)
{
	return starts_with(root, JAIL);
}

static int handle_under(const char *root, const char *path, int flags)
{
	struct open_how how = { .flags = flags | O_PATH | O_CLOEXEC,
				.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS };
	long handle;

	if (!root__is_jail(root)) {
		OWNED(free) char *whole = alloc__format("%s%s", root, path);

		return open(whole, (int)how.flags);
	}
	/* The kernel gives up on a ".." if anything at all is renamed meanwhile. */
	for (int tries = MAX_TRIES; tries; tries--) {
		handle = syscall(SYS_openat2, strtol(root + strlen(JAIL), NULL, 10), path, &how,
				 sizeof(how));
		if (handle >= 0 || errno != EAGAIN)
			break;
	}
	return handle;
}

int file__open_under(const char *root, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	OWNED(free) char *path = alloc__vformat(format, arguments);
	va_end(arguments);
	return reopen_if_regular(handle_under(root, path, 0));
}

int folder__open_under(const char *root, const char *path)
{
	return handle_under(root, path, O_DIRECTORY);
}

int file__open_in(int folder, const char *name)
{
	return reopen_if_regular(openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC));
}

bool file__read_all(int fd, byte_vec *bytes)
{
	for (;;) {
		vec__reserve(bytes, 4 * KIB);

		ssize_t size = read(fd, bytes->at + bytes->len, bytes->cap - bytes->len);
		if (size <= 0) {
			bytes->at[bytes->len] = '\0';
			return size == 0;
		}
		bytes->len += size;
		if (bytes->len > MAX_WHOLE_FILE) {
			errno = EFBIG;
			return false;
		}
	}
}

char *file__read(size_t *size, const char *format, ...)
{
	CLEANUP(vec__free) byte_vec bytes = { 0 };
	va_list arguments;

	va_start(arguments, format);
	CLEANUP(fd__close) int fd = open_formatted(O_RDONLY, format, arguments);
	va_end(arguments);

	if (fd < 0 || !file__read_all(fd, &bytes))
		return NULL;
	if (size)
		*size = bytes.len;
	return (char *)TAKE(bytes.at);
}

long file__read_number(const char *path, long otherwise)
{
	OWNED(free) char *text = file__read(NULL, "%s", path);

	return text ? strtol(text, NULL, 10) : otherwise;
}

char *path__beside(const char *path, const char *name)
{
	const char *slash = *name == '/' ? NULL : strrchr(path, '/');

	return alloc__format("%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

char *fd__path(int fd)
{
	OWNED(free) char *link = alloc__format(OWN_DESCRIPTOR, fd);
	char path[PATH_MAX];
	ssize_t length = readlink(link, path, sizeof(path));
	struct stat status;

	return length > 0 && !fstat(fd, &status) && status.st_nlink ? alloc__prefix(path, length)
								    : NULL;
}
