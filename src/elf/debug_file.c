#include "elf/debug_file.h"

#include <libdeflate.h>
#include <libgen.h>
#include <lzma.h>
#include <unistd.h>

#include "base/file.h"
#include "base/inflation.h"

#define DEBUG_ROOT "/usr/lib/debug"
#define MAX_EMBEDDED_SIZE (256 * MIB)
#define MAX_SPARSENESS 64

/* Takes over `fd`, a file that `namer` has led to. A user's file beside root's binary is the user's
 * word. */
static struct image *open_named(int fd, struct user namer, const char *root)
{
	struct stat status;

	if (fd >= 0 && (fstat(fd, &status) || !user__may_see(namer, fd, root)))
		fd__close(&fd);

	struct image *image = fd < 0 ? NULL : image__open(fd);
	if (image)
		image->author = namer.uid ? namer : user__owning(&status);
	return image;
}

static bool has_checksum(int fd, u32 expected)
{
	u8 block[64 * KIB];
	u32 checksum = 0;
	struct stat status;
	ssize_t size;

	/* A terabyte of holes costs its maker nothing, and us many minutes. */
	if (fstat(fd, &status) ||
	    status.st_size / MAX_SPARSENESS > (off_t)MIB + status.st_blocks * S_BLKSIZE)
		return false;

	while ((size = read(fd, block, sizeof(block))) > 0)
		checksum = libdeflate_crc32(checksum, block, size);
	return size == 0 && checksum == expected;
}

/* The link has a checksum, which tells apart even the builds that share a build id. */
static struct image *by_debug_link(const struct image *image, const char *root, const char *path)
{
	static const struct {
		const char *before, *after;
	} places[] = { { "", "" }, { "", "/.debug" }, { DEBUG_ROOT, "" } };
	struct cursor link = image__section_bytes(image, ".gnu_debuglink", NULL);
	const char *name = cursor__string(&link);

	cursor__take(&link, 3 - strlen(name) % 4);
	u32 checksum = cursor__u32(&link);
	if (link.overrun || strchr(name, '/'))
		return NULL;

	OWNED(free) char *copy = alloc__string(path);
	const char *directory = dirname(copy);
	array__for_each(place, places) {
		int fd = file__open_under(root, "%s%s%s/%s", place->before, directory, place->after,
					  name);
		OWNED(image__close) struct image *debug = open_named(fd, image->author, root);

		if (debug && !strcmp(debug->build_id, image->build_id) &&
		    has_checksum(fd, checksum))
			return TAKE(debug);
	}
	return NULL;
}

/* Takes over `found`, which may be NULL. */
static struct image *if_of_build(struct image *found, const char *build_id)
{
	OWNED(image__close) struct image *debug = found;

	return debug && !strcmp(debug->build_id, build_id) ? TAKE(debug) : NULL;
}

static struct image *installed_under(const char *root, const char *build_id, struct user namer)
{
	int fd = file__open_under(root, DEBUG_ROOT "/.build-id/%.2s/%s.debug", build_id,
				  build_id + 2);

	return if_of_build(open_named(fd, namer, root), build_id);
}

struct image *debug_file__by_build_id(const char *build_id, struct user namer, const char *root,
				      struct debuginfod *servers, const char *name)
{
	if (!build_id__is_sound(build_id))
		return NULL;

	struct image *found = installed_under(root, build_id, namer);
	/* Containers seldom have any, and ours are as good. */
	if (!found && root__is_jail(root))
		found = installed_under("", build_id, namer);
	if (found || !servers)
		return found;
	found = image__open(debuginfod__fetch(servers, build_id, name));
	if (found)
		found->author = namer;
	return if_of_build(found, build_id);
}

struct image *debug_file__find(const struct image *image, const char *root, const char *path)
{
	return by_debug_link(image, root, path)
		       ?: debug_file__by_build_id(image->build_id, image->author, root, NULL, path);
}

struct image *debug_file__shared(const char *path, const char *name, const char *build_id,
				 struct user namer, const char *root, struct debuginfod *servers)
{
	OWNED(free) char *beside = path__beside(path, name);
	int fd = file__open_under(root__is_jail(root) ? root : "", "%s", beside);

	return if_of_build(open_named(fd, namer, root), build_id)
		       ?: debug_file__by_build_id(build_id, namer, root, servers, name);
}

struct image *debug_file__embedded(const struct image *image)
{
	struct cursor packed = image__section_bytes(image, ".gnu_debugdata", NULL);
	CLEANUP(vec__free) byte_vec file = { 0 };
	CLEANUP(lzma_end) lzma_stream stream = LZMA_STREAM_INIT;

	if (!cursor__left(&packed))
		return NULL;

	lzma_ret state = lzma_stream_decoder(&stream, MAX_EMBEDDED_SIZE, 0);
	stream.next_in = packed.at;
	stream.avail_in = cursor__left(&packed);
	while (state == LZMA_OK && file.len < MAX_EMBEDDED_SIZE &&
	       !inflates_too_far(cursor__left(&packed), file.len, INFLATION_MAX_RATIO)) {
		vec__reserve(&file, 64 * KIB);
		stream.next_out = file.at + file.len;
		stream.avail_out = 64 * KIB;
		state = lzma_code(&stream, LZMA_FINISH);
		file.len = stream.total_out;
	}
	return state == LZMA_STREAM_END ? image__from_memory(TAKE(file.at), file.len) : NULL;
}
