#include "symbols/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "symbols/object.h"

void mapped_file__close(struct mapped_file *file)
{
	fd__close(&file->fd);
	fd__close(&file->jail);
}

/* An overlay, and a subvolume, tell us of another device than they tell perf. */
static bool may_be_on_device(int fd, const struct stat *status, u64 device)
{
	struct statfs system;

	return status->st_dev == device ||
	       (!fstatfs(fd, &system) &&
		(system.f_type == OVERLAYFS_SUPER_MAGIC || system.f_type == BTRFS_SUPER_MAGIC));
}

/* Takes over `fd`, and keeps it if it is the file. `in_use`: it was reached through the mapping. */
static bool mapped_file__take(struct mapped_file *file, int fd, const struct change *map,
			      bool in_use)
{
	struct stat *status = &file->status;

	if (fd < 0)
		return false;
	file->problem = "another file had its name by the time that it could be opened";
	if (!fstat(fd, status) && file__has_id(fd, status, map->file) &&
	    (in_use || may_be_on_device(fd, status, map->file.device))) {
		/* The change time cannot be forged, but it also moves when the contents stay. */
		u64 written = MIN(clock__from_timespec(status->st_mtim),
				  clock__from_timespec(status->st_ctim));

		file->problem =
			"by the time it could be opened, it was too new to be surely the same file";
		if (in_use || written + FILE_TIME_LAG < clock__to_wall(map->time)) {
			file->fd = fd;
			return true;
		}
	}
	close(fd);
	return false;
}

static bool is_same_place(const char *ours, const char *name, u32 tid)
{
	OWNED(free) char *theirs = alloc__format("/proc/%u/%s", tid, name);
	struct stat a, b;

	return !stat(ours, &a) && !stat(theirs, &b) && file_status__same_file(&a, &b);
}

static void mapped_file__find_root(struct mapped_file *file, u32 tid)
{
	OWNED(free) char *path = alloc__format("/proc/%u/root", tid);

	if (is_same_place("/proc/self/ns/mnt", "ns/mnt", tid) && is_same_place("/", "root", tid))
		return;
	file->jail = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	file->orphaned = file->jail < 0;
}

static bool mapped_file__try(struct mapped_file *file, const struct change *map, const char *path,
			     int folder)
{
	OWNED(free) char *root = folder < 0 ? alloc__string("") : root__of_folder(folder);
	int fd = file__open_under(root, "%s", path);

	if (fd < 0 && !file->problem)
		file->problem = errno == ENOENT ? "it was gone before it could be opened"
						: strerrordesc_np(errno);
	return mapped_file__take(file, fd, map, false);
}

void mapped_file__try_root(struct mapped_file *file, const struct change *map, const char *path,
			   int folder)
{
	if (mapped_file__try(file, map, path, folder))
		file->jail = dup(folder);
}

struct mapped_file mapped_file__open(const struct change *map, const char *path)
{
	struct mapped_file file = { .fd = -1, .jail = -1 };

	mapped_file__find_root(&file, map->tid);
	/* A mapping's own link is the surest, but needs its exact bounds and CAP_SYS_ADMIN. */
	if (mapped_file__take(&file,
			      file__open_regular("/proc/%u/map_files/%" PRIx64 "-%" PRIx64,
						 map->tid, map->start, map->start + map->size),
			      map, true) ||
	    mapped_file__take(&file, file__open_regular("/proc/%u/exe", map->tid), map, true))
		return file;
	file.problem = NULL;
	/* /proc has the paths of a chroot from our own root. Only the same file can pass. */
	if (file.jail < 0 || !mapped_file__try(&file, map, path, file.jail))
		mapped_file__try(&file, map, path, -1);
	return file;
}
