#include "symbols/jit_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/user.h"

/* Zero if it is gone. */
static u64 start_ticks(u32 pid)
{
	OWNED(free) char *line = file__read(NULL, "/proc/%u/stat", pid);
	/* The name, in brackets, may hold anything. The start is 20 fields on. */
	const char *field = line ? strrchr(line, ')') : NULL;

	for (int i = 0; field && i < 20; i++)
		field = strchr(field + 1, ' ');
	return field ? MAX(strtoull(field, NULL, 10), 1) : 0;
}

/* The last number in a line of /proc/PID/status. */
static u32 last_number(const char *status, const char *title, u32 otherwise)
{
	const char *line = status ? strstr(status, title) : NULL;
	const char *tab = line ? memrchr(line, '\t', strcspn(line + 1, "\n") + 1) : NULL;

	return tab ? strtoul(tab, NULL, 10) : otherwise;
}

bool jit_file__of_process(struct jit_file *file, u32 pid, u64 time)
{
	OWNED(free) char *path = alloc__format("/proc/%u/root", pid);
	CLEANUP(fd__close) int root = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	OWNED(free) char *jail = root < 0 ? alloc__string("") : root__of_folder(root);
	OWNED(free) char *status = file__read(NULL, "/proc/%u/status", pid);
	u64 ticks = start_ticks(pid);
	u64 born = clock__read(CLOCK_REALTIME) - clock__read(CLOCK_BOOTTIME) +
		   ticks * (SECOND / sysconf(_SC_CLK_TCK));

	if (!status || !ticks || born > time)
		return false;
	/* The last of its user ids is the one that its files get. */
	*file = (struct jit_file){ .folder = -1,
				   .pid = pid,
				   .own_pid = last_number(status, "\nNStgid:", pid),
				   .ticks = ticks,
				   .users = { last_number(status, "\nUid:", 0) },
				   .born = born - FILE_TIME_LAG };
	/* If its root is hidden from us, ours will do only for a process that is in no container.
	 */
	if (root >= 0 || file->own_pid == pid)
		file->folder = folder__open_under(jail, "/tmp");
	return true;
}

struct jit_file jit_file__under(const char *root, u32 pid, uid_t user, u64 born)
{
	return (struct jit_file){ .folder = root ? folder__open_under(root, "/tmp") : -1,
				  .pid = pid,
				  .own_pid = pid,
				  .users = { geteuid(), user },
				  .born = born };
}

void jit_file__close(struct jit_file *file)
{
	fd__close(&file->folder);
}

static bool jit_file__trusts(struct jit_file *file, uid_t owner)
{
	if (!owner || owner == file->users[0] || owner == file->users[1])
		return true;

	/* It may have given up root since. */
	OWNED(free) char *status = file__read(NULL, "/proc/%u/status", file->pid);
	if (status && file->ticks && start_ticks(file->pid) == file->ticks)
		file->users[1] = last_number(status, "\nUid:", 0);
	return owner == file->users[1];
}

/* In namespaces of their own, users can choose their pids, and mount any file at the name. */
static bool jit_file__is_open_to_process(const struct jit_file *file, const struct stat *status)
{
	return status->st_uid ||
	       user__may((struct user){ file->users[0], USER_STRANGER.gid }, status, R_OK);
}

int jit_file__open(struct jit_file *file, const char **problem)
{
	OWNED(free) char *name = alloc__format("perf-%u.map", file->own_pid);
	CLEANUP(fd__close) int fd = file->folder < 0 ? -1 : file__open_in(file->folder, name);
	struct stat status;

	*problem = NULL;
	if (file->folder < 0 || (fd < 0 && errno == ENOENT))
		return -1;
	if (fd < 0 || fstat(fd, &status))
		*problem = errno == EINVAL   ? "is not a regular file"
			   : errno == EACCES ? "is closed to us; run bpfprof with sudo"
					     : "cannot be opened";
	else if (!jit_file__trusts(file, status.st_uid))
		*problem = "belongs to neither the process's user nor root";
	else if (status.st_nlink > 1)
		*problem = "is a link to another file";
	else if (file->ticks && !jit_file__is_open_to_process(file, &status))
		*problem = "is closed to the process's user";
	return *problem ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

bool jit_file__is_stale(const struct jit_file *file, const struct stat *status)
{
	return clock__from_timespec(status->st_mtim) < file->born;
}
