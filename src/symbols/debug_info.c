#include "symbols/debug_info.h"

#include <unistd.h>

#include "base/file.h"
#include "elf/debug_file.h"

/* Of a compressed .debug_info. glibc's has 2 MiB. */
#define MAX_KEPT_SIZE (4 * MIB)

/* A debug file's own segments have lost their places in the binary. */
static void image__shift_segments(struct image *debug, u64 shift)
{
	debug->segments.len = 0;
	vec__push(&debug->segments, { .address = shift, .size = UINT64_MAX - shift });
}

static struct object *object__by_build_id(const char *path, const char *build_id, u64 shift,
					  const char *root, struct debuginfod *servers)
{
	struct image *debug =
		shift == OBJECT_NO_SHIFT
			? NULL
			: debug_file__by_build_id(build_id, (struct user){ getuid(), getgid() },
						  root, servers, path);

	if (!debug)
		return NULL;

	struct object *object = object__new(path, dup(debug->fd), NULL);
	image__shift_segments(debug, shift);
	object->image = debug;
	object->root = root;
	object->loaded = true;
	return object;
}

struct object *object__download(const char *path, const char *build_id, u64 shift,
				struct debuginfod *servers)
{
	return object__by_build_id(path, build_id, shift, "", servers);
}

struct object *object__stand_in(const struct finder *finder, const char *path, const char *build_id,
				u64 shift)
{
	struct wanted_binary wanted = { path, build_id };
	OWNED(object__put) struct object *found = finder__open(finder, &wanted);

	if (!found->image)
		return object__by_build_id(path, build_id, shift, finder__root(finder), NULL);
	if (*build_id && shift != OBJECT_NO_SHIFT && shift != object__shift(found))
		image__shift_segments(found->image, shift);
	return TAKE(found);
}

const struct image *object__dwarf(const struct object *object)
{
	if (object->debug && image__has_dwarf(object->debug))
		return object->debug;
	return image__has_dwarf(object->image) ? object->image : NULL;
}

bool object__has_dwarf(const struct object *object)
{
	return object__dwarf(object);
}

u64 object__shift(const struct object *object)
{
	u64 shift = OBJECT_NO_SHIFT;

	vec__for_each(segment, &object->image->segments) {
		if (!segment->executable)
			continue;
		if (shift != OBJECT_NO_SHIFT && shift != segment->address - segment->offset)
			return OBJECT_NO_SHIFT;
		shift = segment->address - segment->offset;
	}
	return shift;
}

void object__keep_dwarf(struct object *object)
{
	const struct image *image = object__dwarf(object);
	struct section info;

	object->keeps_dwarf = image && image__find_section(image, ".debug_info", &info) &&
			      info.header.sh_flags & SHF_COMPRESSED &&
			      info.header.sh_size <= MAX_KEPT_SIZE;
}

bool object__find_inlines(struct object *object, struct debuginfod *servers, bool lines,
			  inline_query_vec *queries)
{
	const struct image *image = object__dwarf(object);
	/* A copy in memory has no path of its own. */
	OWNED(free) char *path = image ? fd__path(image->fd) : NULL;

	if (image)
		inlines__find(image,
			      (struct dwarf_search){
				      path ?: object->path, object->root, servers, lines,
				      object->keeps_dwarf && lines ? &object->dwarf : NULL },
			      queries);
	return object__is_intact(object);
}
