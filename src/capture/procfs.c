#include "capture/procfs.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "abi.h"
#include "base/clock.h"
#include "base/file.h"

bool procfs__status(u32 tid, struct task_status *status)
{
	OWNED(free) char *stat = file__read(NULL, "/proc/%u/task/%u/stat", tid, tid);
	OWNED(free) char *lines = file__read(NULL, "/proc/%u/status", tid);
	/* The name, in brackets, may hold anything. */
	const char *fields = stat ? strrchr(stat, ')') : NULL;
	const char *group = lines ? strstr(lines, "\nTgid:") : NULL;
	const char *user = lines ? strstr(lines, "\nUid:") : NULL;
	char state;

	if (!fields || !group || !user || sscanf(user, " Uid: %u", &status->uid) != 1 ||
	    sscanf(group, " Tgid: %u", &status->pid) != 1 ||
	    sscanf(fields,
		   ") %c %u %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %u %*s "
		   "%" SCNu64,
		   &state, &status->parent_pid, &status->threads, &status->start) != 4)
		return false;
	status->exited = state == 'Z' || state == 'X';
	return true;
}

static void list_numbers(const char *path, u32_vec *numbers)
{
	OWNED(closedir) DIR *directory = opendir(path);
	const struct dirent *entry;

	while (directory && (entry = readdir(directory))) {
		u32 number = strtoul(entry->d_name, NULL, 10);

		if (number)
			vec__push(numbers, number);
	}
}

void procfs__list_processes(u32_vec *pids)
{
	list_numbers("/proc", pids);
}

void procfs__list_threads(u32 pid, u32_vec *tids)
{
	OWNED(free) char *path = alloc__format("/proc/%u/task", pid);

	list_numbers(path, tids);
}

bool procfs__comm(u32 tid, char *comm)
{
	size_t size = 0;
	OWNED(free) char *line = file__read(&size, "/proc/%u/comm", tid);

	memset(comm, 0, ABI_COMM_SIZE);
	if (size)
		memcpy(comm, line, MIN(size, ABI_COMM_SIZE) - 1);
	return size;
}

char *procfs__arguments(u32 tid)
{
	size_t size;
	OWNED(free) char *arguments = file__read(&size, "/proc/%u/cmdline", tid);

	return arguments ? join_arguments(arguments, MIN(size, ABI_MAX_TEXT)) : NULL;
}

u32 procfs__namespace(const char *kind, u32 initial)
{
	OWNED(free) char *path = alloc__format("/proc/self/ns/%s", kind);
	struct stat status;

	return stat(path, &status) || status.st_ino == initial ? 0 : status.st_ino;
}

char *join_arguments(const char *arguments, size_t size)
{
	while (size && !arguments[size - 1])
		size--;

	char *line = alloc__zeroed(size + 1, 1);
	for (size_t i = 0; i < size; i++)
		line[i] = arguments[i] ?: ' ';
	return line;
}

/* A leader that has exited shows no mappings, so find a thread that does. */
static char *read_maps(u32 pid, u32 *tid, bool *hidden)
{
	CLEANUP(vec__free) u32_vec threads = { 0 };
	OWNED(free) char *maps = file__read(NULL, "/proc/%u/maps", pid);

	*hidden = !maps && errno == EACCES;
	*tid = pid;
	if (maps && !*maps)
		procfs__list_threads(pid, &threads);
	for (size_t i = 1; i < threads.len && (!maps || !*maps); i++) {
		*tid = threads.at[i];
		free(maps);
		maps = file__read(NULL, "/proc/%u/maps", *tid);
	}
	return maps && *maps ? TAKE(maps) : NULL;
}

static bool parse_code_mapping(const char *line, struct change *map)
{
	const char *modes = strchr(line, ' ');
	u32 major, minor;
	int path = 0;
	u64 end;

	if (!modes || strnlen(modes, 4) < 4 || modes[3] != 'x' ||
	    sscanf(line, "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64 " %x:%x %" SCNu64 " %n",
		   &map->start, &end, &map->offset, &major, &minor, &map->file.inode, &path) != 6)
		return false;
	map->kind = CHANGE_MAP;
	map->size = end - map->start;
	map->file.device = makedev(major, minor);
	map->text = line + path;
	return true;
}

bool procfs__describe(u32 pid, change_fn *take, void *context)
{
	/* Dated before the reading, so that whatever happens during it is applied afterwards. */
	struct change change = { .kind = CHANGE_EXEC, .pid = pid, .time = clock__now() };
	bool hidden;
	OWNED(free) char *maps = read_maps(pid, &change.tid, &hidden);

	if (!maps)
		return !hidden;
	take(context, &change);

	OWNED(free) char *line = procfs__arguments(change.tid);
	if (line) {
		change.kind = CHANGE_ARGUMENTS;
		change.text = line;
		change.time++;
		take(context, &change);
	}
	for (char *rest = maps; rest;) {
		if (!parse_code_mapping(strsep(&rest, "\n"), &change))
			continue;
		change.time++;
		take(context, &change);
	}
	return true;
}
