#include "base/file_version.h"

#include <linux/fs.h>
#include <sys/ioctl.h>

#include "base/clock.h"
#include "base/table.h"

/* Not the change time: renaming or deleting a file changes that, and leaves its contents be. */
bool file_status__same_contents(const struct stat *before, const struct stat *after)
{
	return before->st_size == after->st_size &&
	       clock__from_timespec(before->st_mtim) == clock__from_timespec(after->st_mtim);
}

/* Not by device: what an overlay or a subvolume says of that differs from what perf does. */
bool file__has_id(int fd, const struct stat *status, struct file_id id)
{
	long generation = 0;

	return status->st_ino == id.inode &&
	       (!id.generation || ioctl(fd, FS_IOC_GETVERSION, &generation) ||
		(u32)generation == (u32)id.generation);
}

u64 file_status__stamp(const struct stat *status)
{
	const u64 version[] = { status->st_dev, status->st_ino, status->st_size,
				clock__from_timespec(status->st_ctim) };

	return XXH3_64bits(version, sizeof(version));
}
