#include "capture/events/tracefs.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/file.h"

#define MOUNT_POINT "/sys/kernel/tracing"
#define EVENTS "/proc/self/fd/%d/events/"

struct error *tracefs__open(int *fd)
{
	if (!faccessat(AT_FDCWD, MOUNT_POINT "/events", R_OK, AT_EACCESS)) {
		*fd = open(MOUNT_POINT, O_PATH | O_CLOEXEC);
	} else {
		CLEANUP(fd__close) int context = fsopen("tracefs", FSOPEN_CLOEXEC);

		*fd = context < 0 || fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0)
			      ? -1
			      : fsmount(context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
	}
	if (*fd < 0)
		return error__new(
			"cannot read the kernel's tracepoints: %m; run bpfprof with sudo, "
			"or mount a readable tracefs at " MOUNT_POINT);
	return NULL;
}

/* The kernel refuses tracers' records, and the tracepoint that each wake-up would hit again. */
static bool can_be_sampled(const char *name)
{
	return !starts_with(name, "ftrace:") && strcmp(name, "irq_vectors:irq_work_exit");
}

void tracefs__find(int fd, const char *systems, const char *events, string_vec *names)
{
	OWNED(free) char *pattern = alloc__format(EVENTS "%s/%s/id", fd, systems, events);
	size_t prefix = snprintf(NULL, 0, EVENTS, fd);
	CLEANUP(globfree) glob_t found = { 0 };

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *name = found.gl_pathv[i] + prefix;

		*strrchr(name, '/') = '\0';
		*strchr(name, '/') = ':';
		if (can_be_sampled(name))
			vec__push(names, alloc__string(name));
	}
}

char *tracefs__format(int fd, const char *name, u64 *id)
{
	int system = strcspn(name, ":");
	OWNED(free)
	char *number = file__read(NULL, EVENTS "%.*s/%s/id", fd, system, name, name + system + 1);

	if (!number)
		return NULL;
	*id = strtoull(number, NULL, 10);
	return file__read(NULL, EVENTS "%.*s/%s/format", fd, system, name, name + system + 1);
}

char *tracefs__strings(int fd)
{
	return file__read(NULL, "/proc/self/fd/%d/printk_formats", fd);
}
