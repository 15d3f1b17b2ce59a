#include "capture/release.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

/* Whoever closes a file last does the work, so wait for the end of the pipe. */
static void outlive(const u32_vec *fds, u32 pipe)
{
	u32 last = pipe;
	char byte;

	vec__for_each(fd, fds)
		last = MAX(last, *fd);
	close_range(last + 1, UINT32_MAX, 0);
	for (u32 fd = 0; fd < last; fd++) {
		if (fd != pipe && !u32_vec__has(fds, fd))
			close(fd);
	}
	_exit(chdir("/") | (int)read(pipe, &byte, sizeof(byte)));
}

void release_in_background(const u32_vec *fds)
{
	int ends[2] = { -1, -1 };
	pid_t child = pipe2(ends, O_CLOEXEC) ? -1 : fork();

	/* It is a grandchild, so that nobody is left to wait for it. */
	if (!child && !fork())
		outlive(fds, ends[0]);
	if (!child)
		_exit(0);
	if (child > 0)
		waitpid(child, NULL, 0);
	vec__for_each(fd, fds)
		close(*fd);
	array__for_each(end, ends)
		fd__close(end);
}
