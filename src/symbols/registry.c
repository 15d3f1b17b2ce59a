/*
 * By the time a sample needs a name, its file may have been deleted, replaced or written over.
 * An open descriptor outlasts the first two. Against the third there is only a copy, which is
 * made of the files that are likely to be rebuilt: the small and recent ones. Any other file that
 * is written over gives no names, rather than those of its successor.
 */
#include "symbols/registry.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/table.h"
#include "symbols/mapped_file.h"

#define DELETED " (deleted)"
#define KEEP_IDLE (30 * SECOND)
#define MAX_IDLE 256
#define MAX_VDSO_SIZE (32 * KIB)
#define RECENT (24 * 3600 * SECOND)
#define MAX_COPY_SIZE (8 * MIB)
#define MAX_COPIES_SIZE (32 * MIB)
struct known_file {
	KEY(struct file_id file; u64 path_hash;)
	struct object *object;
	/* The file itself, which the object may only have a copy of. */
	int fd;
	struct stat status;
	size_t copy_size;
	u64 last_used;
};

struct registry {
	TABLE(struct known_file) files;
	size_t copies_size;
	dev_t root_device;
	struct object *anonymous, *vdso, *vdso32;
};

/* That of 32-bit processes has to be read from one. If this one is gone, the last will do. */
static struct object *registry__vdso32(struct registry *registry, const struct change *map)
{
	u8 image[MAX_VDSO_SIZE];
	struct iovec to = { image, sizeof(image) }, from = { (void *)map->start, map->size };
	ssize_t size = process_vm_readv(map->tid, &to, 1, &from, 1, 0);

	if (size >= SELFMAG && !memcmp(image, ELFMAG, SELFMAG) &&
	    XXH3_64bits(image, size) != registry->vdso32->stamp) {
		object__put(registry->vdso32);
		registry->vdso32 = object__vdso(image, size);
	}
	return registry->vdso32;
}

struct registry *registry__new(void)
{
	struct registry *registry =
		NEW(struct registry, .anonymous = object__new("[anon]", -1, NULL),
		    .vdso = object__own_vdso(), .vdso32 = object__vdso(NULL, 0));
	struct stat root;

	registry->root_device = stat("/", &root) ? 0 : root.st_dev;
	registry->anonymous->anonymous = true;
	return registry;
}

static void registry__forget(struct registry *registry, struct known_file *known)
{
	object__put(TAKE(known->object));
	fd__close(&known->fd);
	registry->copies_size -= known->copy_size;
	known->copy_size = 0;
}

void registry__free(struct registry *registry)
{
	if (!registry)
		return;
	vec__for_each(known, &registry->files)
		registry__forget(registry, known);
	table__free(&registry->files);
	object__put(registry->anonymous);
	object__put(registry->vdso);
	object__put(registry->vdso32);
	free(registry);
}

static bool known_file__is_intact(const struct known_file *known)
{
	struct stat now;

	/* `cp -p` can leave size and time as they were. Opening again costs little, so be strict.
	 */
	return known->fd >= 0 && !fstat(known->fd, &now) &&
	       file_status__same_contents(&known->status, &now) &&
	       (!now.st_nlink ||
		clock__from_timespec(now.st_ctim) == clock__from_timespec(known->status.st_ctim));
}

/* A descriptor for the object's own use. */
static int registry__contents(struct registry *registry, struct known_file *known)
{
	size_t size = known->status.st_size;
	off_t copied = 0;

	/* A file with no name is not rebuilt, and may be where a JIT has yet to write its code. */
	if (!known->status.st_nlink || size > MAX_COPY_SIZE ||
	    registry->copies_size + size > MAX_COPIES_SIZE ||
	    clock__from_timespec(known->status.st_mtim) + RECENT < clock__read(CLOCK_REALTIME))
		return dup(known->fd);

	CLEANUP(fd__close) int copy = memfd_create("copy", MFD_CLOEXEC);
	if (sendfile(copy, known->fd, &copied, size) != (ssize_t)size ||
	    !known_file__is_intact(known))
		return dup(known->fd);
	known->copy_size = size;
	registry->copies_size += size;
	return dup(copy);
}

static void registry__fill(struct registry *registry, struct known_file *known,
			   const struct change *map)
{
	size_t length = strlen(map->text);

	if (length > strlen(DELETED) && !strcmp(map->text + length - strlen(DELETED), DELETED))
		length -= strlen(DELETED);

	OWNED(free) char *path = alloc__prefix(map->text, length);
	CLEANUP(mapped_file__close) struct mapped_file file = mapped_file__open(map, path);
	dev_t tried = 0;

	/* Its process is gone. Others of its container may have shown us where that is. */
	for (size_t i = 0; file.fd < 0 && file.orphaned && i < registry->files.len; i++) {
		const struct known_file *other = &registry->files.at[i];

		if (other->object && other->object->jail >= 0 &&
		    other->file.device == map->file.device && other->status.st_dev != tried) {
			tried = other->status.st_dev;
			mapped_file__try_root(&file, map, path, other->object->jail);
		}
	}

	const char *problem = file.fd < 0 ? file.problem : NULL;
	known->fd = problem ? -1 : dup(file.fd);
	known->status = file.status;

	int fd = problem ? -1 : registry__contents(registry, known);
	if (!problem && fd < 0)
		problem = strerrordesc_np(errno);
	known->object = object__new(path, fd, problem);
	if (problem)
		return;
	if (file.jail >= 0)
		object__set_jail(known->object, file.jail);

	/* Judge the file by how it was when it was checked, not by how it is now. */
	if (!known->copy_size)
		known->object->status = known->status;
	known->object->author = user__owning(&known->status);
	known->object->stamp = file_status__stamp(&known->status);
}

struct object *registry__open(struct registry *registry, const struct change *map)
{
	if (!strcmp(map->text, OBJECT_VDSO))
		return object__get(map->start > UINT32_MAX ? registry->vdso
							   : registry__vdso32(registry, map));
	if (!map->file.inode || map->text[0] != '/')
		return object__get(registry->anonymous);

	/* We hold the file open, so its inode number is not reused and needs no generation. */
	struct known_file *known = table__entry(
		&registry->files, { .file = { map->file.device, map->file.inode },
				    .path_hash = XXH3_64bits(map->text, strlen(map->text)),
				    .fd = -1 });
	if (!known_file__is_intact(known)) {
		registry__forget(registry, known);
		registry__fill(registry, known, map);
	}
	known->last_used = map->time;
	return object__get(known->object);
}

/* `idle` counts the files that nothing maps. */
static bool registry__keeps(const struct registry *registry, struct known_file *known, u64 now,
			    size_t *idle)
{
	/* An open file keeps its file system from being unmounted. */
	bool in_the_way = known->status.st_dev != registry->root_device;
	struct stat status;

	if (known->object->references > 1) {
		known->last_used = now;
		return !(in_the_way && known->copy_size);
	}
	return !in_the_way && ++*idle <= MAX_IDLE && known->last_used + KEEP_IDLE >= now &&
	       !fstat(known->fd, &status) && status.st_nlink;
}

void registry__sweep(struct registry *registry, u64 now)
{
	size_t idle = 0;

	vec__for_each(known, &registry->files) {
		if (!registry__keeps(registry, known, now, &idle))
			registry__forget(registry, known);
	}
	table__retain(known, &registry->files, known->object);
}
