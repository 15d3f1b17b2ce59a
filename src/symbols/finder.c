#include "symbols/finder.h"

#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define CHANGED "it has changed since the profile was taken"
#define REBUILT CHANGED ", and has another build id"
#define REPLACED "it was replaced while perf ran; record with --buildid-mmap"

struct finder {
	const char *root;
	/* Where `perf record` keeps a copy of each binary, by build id. */
	char *cache;
};

struct error *finder__new(const char *root, struct finder **finder)
{
	const char *cache = getenv("PERF_BUILDID_DIR");
	struct stat status;

	if (root && stat(root, &status))
		return error__new("cannot use %s: %m; give --symfs a folder", root);
	if (root && !S_ISDIR(status.st_mode))
		return error__new("cannot use %s: it is a file; give --symfs a folder", root);
	*finder = NEW(struct finder, .root = root ?: "",
		      .cache = cache && !root ? alloc__string(cache)
					      : alloc__format("%s/.debug", root ?: getenv("HOME") ?: ""));
	return NULL;
}

void finder__free(struct finder *finder)
{
	if (finder)
		free(finder->cache);
	free(finder);
}

const char *finder__root(const struct finder *finder)
{
	return finder->root;
}

int finder__open_cached(const struct finder *finder, const char *build_id, const char *name)
{
	return build_id__is_sound(build_id)
		       ? file__open_regular("%s/.build-id/%.2s/%s/%s", finder->cache, build_id,
					    build_id + 2, name)
		       : -1;
}

/* Old versions of perf pad a short build id with zeroes. */
static bool is_build_id(const char *actual, const char *wanted)
{
	size_t length = strlen(actual);

	return length && !strncmp(actual, wanted, length) &&
	       !wanted[length + strspn(wanted + length, "0")];
}

static bool has_wanted_id(const struct object *object, const struct wanted_binary *wanted)
{
	return wanted->file.inode && file__has_id(object->fd, &object->status, wanted->file);
}

/* Whether the build id may be that of another file than was mapped, given what is there now. */
static bool build_id_is_doubtful(const struct object *there, const struct wanted_binary *wanted)
{
	u64 modified = clock__from_timespec(there->status.st_mtim);

	if (!wanted->build_id_time)
		return false;
	if (wanted->local && modified > wanted->before && modified < wanted->build_id_time)
		return true;
	return wanted->path_was_shared && !has_wanted_id(there, wanted);
}

/* Why an object is not the one that is wanted; or NULL. */
static const char *finder__objection(const struct finder *finder, const struct object *object,
				     const struct wanted_binary *wanted)
{
	OWNED(image__close) struct image *image = image__open(dup(object->fd));
	bool vdso = !strcmp(object->path, OBJECT_VDSO);

	if (!image)
		return "it is not an ELF file";
	if (*wanted->build_id)
		return is_build_id(image->build_id, wanted->build_id) ? NULL
		       : vdso					      ? "it is another kernel's"
								      : REBUILT;
	/* The user vouches for what is there. */
	if (*finder->root && !vdso)
		return NULL;
	if (wanted->stamp)
		return object->stamp == wanted->stamp ? NULL : CHANGED;
	if (vdso)
		return wanted->local ? NULL : "the profile does not say which kernel's it is";
	if (!wanted->local && !has_wanted_id(object, wanted))
		return "the profile has no build id for it, and may be from another machine; "
		       "name a folder of that machine's files with --symfs";
	if (wanted->file.inode && !has_wanted_id(object, wanted))
		return CHANGED;
	return clock__from_timespec(object->status.st_mtim) > wanted->before ? CHANGED : NULL;
}

static struct object *object_from(const char *path, int fd)
{
	struct object *object = object__new(
		path, fd,
		fd >= 0		  ? NULL
		: errno == ENOENT ? "it is not there; name a folder that has it with --symfs"
				  : file__problem());

	object->stamp = fd < 0 ? 0 : file_status__stamp(&object->status);
	return object;
}

/* Takes over `object`, and gives it back if it is the right one. */
static struct object *finder__check(const struct finder *finder, struct object *object,
				    const struct wanted_binary *wanted)
{
	object->root = finder->root;

	const char *problem = object->problem ?: finder__objection(finder, object, wanted);
	if (!problem)
		return object;
	object__put(object);
	return object__new(wanted->path, -1, problem);
}

/* Where the build id vouches for a file, it may be anywhere. Gives NULL if there is none. */
static struct object *finder__find_copy(const struct finder *finder,
					const struct wanted_binary *wanted)
{
	const char *path = wanted->path;
	bool vdso = !strcmp(path, OBJECT_VDSO);

	if (!*wanted->build_id)
		return NULL;

	int cached = finder__open_cached(finder, wanted->build_id, vdso ? "vdso" : "elf");
	int fd = cached < 0 && *finder->root
			 ? file__open_regular("%s/%s", finder->root, basename(path))
			 : cached;
	OWNED(object__put)
	struct object *copy = finder__check(finder, object_from(path, fd), wanted);

	copy->is_copy = !vdso && !*finder->root;
	/* perf has copied whatever ran, and does not say whose that was. */
	if (cached >= 0 && !copy->author.uid)
		copy->author = USER_STRANGER;
	return copy->problem ? NULL : TAKE(copy);
}

struct object *finder__find(const struct finder *finder, const struct wanted_binary *wanted)
{
	const char *path = wanted->path;
	OWNED(object__put)
	struct object *there =
		strcmp(path, OBJECT_VDSO)
			? object_from(path, file__open_regular("%s%s", finder->root, path))
			: object__own_vdso();

	if (*wanted->build_id && build_id_is_doubtful(there, wanted))
		return object__new(path, -1, REPLACED);
	there = finder__check(finder, there, wanted);
	return (there->problem ? finder__find_copy(finder, wanted) : NULL) ?: TAKE(there);
}

struct object *finder__open(const struct finder *finder, const struct wanted_binary *wanted)
{
	struct object *object = finder__find(finder, wanted);

	object__load(object);
	return object;
}
