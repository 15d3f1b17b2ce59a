#include "symbols/object.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "elf/cfi_rules.h"
#include "elf/debug_file.h"
#include "elf/demangle.h"
#include "elf/plt.h"
#include "elf/x86.h"
#include "elf/x86_rules.h"

#define MAX_PROLOGUE_SIZE 512

struct object *object__new(const char *path, int fd, const char *problem)
{
	struct object *object = NEW(struct object, .references = 1, .path = alloc__string(path),
				    .fd = fd, .problem = problem);

	if (fd >= 0)
		fstat(fd, &object->status);
	return object;
}

struct object *object__download(const char *path, const char *build_id, u64 shift,
				struct debuginfod *servers)
{
	struct image *debug =
		shift == OBJECT_NO_SHIFT ? NULL : debug_file__by_build_id(build_id, servers, path);

	if (!debug)
		return NULL;

	struct object *object = object__new(path, dup(debug->fd), NULL);
	/* Its own segments have lost their places in the file. */
	debug->segments.len = 0;
	vec__push(&debug->segments, { .address = shift, .size = UINT64_MAX - shift });
	object->image = debug;
	object->loaded = true;
	return object;
}

struct object *object__get(struct object *object)
{
	object->references++;
	return object;
}

static void object__unload(struct object *object)
{
	cfi__free(&object->cfi);
	vec__free(&object->functions);
	vec__free(&object->stubs);
	image__close(TAKE(object->embedded));
	image__close(TAKE(object->debug));
	image__close(TAKE(object->image));
}

void object__put(struct object *object)
{
	if (!object || --object->references)
		return;
	object__unload(object);
	fd__close(&object->fd);
	free(object->path);
	free(object);
}

/* Not the change time: renaming or deleting a file changes that, and leaves its contents be. */
bool file_status__same_contents(const struct stat *before, const struct stat *after)
{
	return before->st_size == after->st_size &&
	       clock__from_timespec(before->st_mtim) == clock__from_timespec(after->st_mtim);
}

static bool object__is_intact(const struct object *object)
{
	struct stat now;

	return !fstat(object->fd, &now) && file_status__same_contents(&object->status, &now);
}

/* The vDSO is stripped, and some of its exports only jump to the function that does the work. */
static void object__name_jump_targets(struct object *object)
{
	CLEANUP(vec__free) function_vec targets = { 0 };

	vec__for_each(function, &object->functions) {
		struct cursor code = image__bytes_from(object->image, function->start);
		struct function target = *function;

		if (!x86__jump_target(cursor__split(&code, function->end - function->start),
				      function->start, &target.start) ||
		    functions__find(&object->functions, target.start))
			continue;

		const struct cfi_range *range = cfi__find(&object->cfi, target.start);
		if (range && range->start == target.start) {
			target.end = range->start + range->size;
			vec__push(&targets, target);
		}
	}
	vec__append(&object->functions, targets.at, targets.len);
	functions__sort(&object->functions);
}

static void object__read_names(struct object *object)
{
	function_vec *functions = &object->functions;
	/* A binary's own symbols count too: two builds may share a build id and differ in names. */
	bool whole = functions__add_symbols(functions, object->image, SHT_SYMTAB);

	if (object->debug)
		whole |= functions__add_symbols(functions, object->debug, SHT_SYMTAB);
	if (!whole) {
		functions__add_symbols(functions, object->image, SHT_DYNSYM);
		go_table__add_functions(&object->go, functions);
		object->embedded = debug_file__embedded(object->image);
	}
	if (object->embedded)
		functions__add_symbols(functions, object->embedded, SHT_SYMTAB);
	functions__sort(functions);

	plt__add_stubs(&object->stubs, object->image, functions);
	functions__sort(&object->stubs);
	if (!strcmp(object->path, OBJECT_VDSO))
		object__name_jump_targets(object);
}

/* What was read counts only if the file is still what was mapped. */
static bool object__confirm(struct object *object)
{
	if (!object__is_intact(object)) {
		object__unload(object);
		object->problem = "it was overwritten after it was mapped";
	}
	return object->image;
}

static bool is_stripped(const struct image *image)
{
	struct section section;

	return !image__find_section(image, ".symtab", &section) ||
	       image__find_section(image, ".gnu_debuglink", &section);
}

bool object__load(struct object *object)
{
	if (object->loaded || object->fd < 0)
		return object->image;
	object->loaded = true;
	object->image = image__open(dup(object->fd));
	if (!object->image) {
		object->problem = "it is not an ELF file";
		return object__confirm(object);
	}
	if (is_stripped(object->image))
		object->debug = debug_file__find(object->image, object->path);
	go_table__open(&object->go, object->image);
	cfi__index(&object->cfi, object->image, object->debug);
	return object__confirm(object);
}

bool object__load_names(struct object *object)
{
	if (!object__load(object) || object->named)
		return object->image;
	object->named = true;
	object__read_names(object);
	return object__confirm(object);
}

void object__paint_rules(const struct object *object, struct rule_painter *painter)
{
	/* Any function that has no entry may be one whose entry could not be read. */
	if (object->cfi.malformed)
		rule_painter__paint(painter, painter->start, painter->end,
				    RULE_OF_KIND(RULE_MALFORMED));
	x86__paint_known_code(object->image, &object->cfi, painter);
	cfi__paint(&object->cfi, painter);
	/* Unlike Go's DWARF, this tells where stacks begin and where they are switched. */
	go_table__paint(&object->go, painter);
}

static const struct function *object__function(const struct object *object, u64 address,
					       const struct cfi_range *range)
{
	const struct function *function = functions__find(&object->stubs, address)
						  ?: functions__find(&object->functions, address);

	if (!function || !(function->flags & FUNCTION_UNSIZED))
		return function;
	/* A label does not reach into another function, which may have lost its own symbol. */
	const struct cfi_range *own = cfi__find(&object->cfi, function->start);
	return own == range ? function : NULL;
}

struct code_name object__name(struct object *object, u64 offset)
{
	struct code_name found = { .offset = offset, .address = offset };
	u64 address;

	if (!object__load_names(object) || !image__address_of(object->image, offset, &address))
		return found;

	const struct cfi_range *range = cfi__find(&object->cfi, address);
	const struct function *function = object__function(object, address, range);
	found.address = function ? function->start : range ? range->start : address;
	found.offset = offset - (address - found.address);
	if (function) {
		OWNED(free) char *name = demangle(function->name);

		found.name =
			alloc__format("%s%s", name, function->flags & FUNCTION_STUB ? "@plt" : "");
	}
	return found;
}

enum code_doubt object__doubts(struct object *object, u64 offset)
{
	struct code_name function = object__name(object, offset);
	OWNED(free) char *name = function.name;
	size_t before = MIN(offset - function.offset, MAX_PROLOGUE_SIZE);
	enum code_doubt doubts = 0;
	u8 code[MAX_PROLOGUE_SIZE];

	if (object->fd < 0)
		return 0;
	if (pread(object->fd, code, X86_MAX_CALL_SIZE, offset + 1 - X86_MAX_CALL_SIZE) ==
		    X86_MAX_CALL_SIZE &&
	    !x86__ends_with_call(code))
		doubts |= DOUBT_NO_CALL;
	/* Go's own table has vouched for its frames. */
	if (name && !object->go.count &&
	    pread(object->fd, code, before, function.offset) == (ssize_t)before &&
	    !x86__sets_frame_pointer(cursor__over(code, before)))
		doubts |= DOUBT_NO_FRAME;
	return object__is_intact(object) ? doubts : 0;
}

static const struct image *object__dwarf(const struct object *object)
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

bool object__find_inlines(struct object *object, struct debuginfod *servers,
			  inline_query_vec *queries)
{
	const struct image *image = object__dwarf(object);
	/* A copy in memory has no path of its own. */
	OWNED(free) char *path = image ? fd__path(image->fd) : NULL;

	if (image)
		inlines__find(image, path ?: object->path, servers, queries);
	return object__is_intact(object);
}
