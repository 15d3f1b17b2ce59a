#include "symbols/object.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "arch_host.h"
#include "base/file.h"
#include "base/table.h"
#include "elf/debug_file.h"
#include "elf/inlines.h"
#include "elf/isa.h"
#include "symbols/jit_map.h"

struct object *object__new(const char *path, int fd, const char *problem)
{
	struct object *object = NEW(struct object, .references = 1, .path = alloc__string(path),
				    .root = "", .jail = -1, .fd = fd, .problem = problem);

	if (fd >= 0)
		fstat(fd, &object->status);
	object->author = user__owning(&object->status);
	return object;
}

struct object *object__vdso(const void *image, size_t size)
{
	CLEANUP(fd__close) int fd = size ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (fd < 0 || write(fd, image, size) != (ssize_t)size)
		return object__new(OBJECT_VDSO, -1, "it cannot be read");

	struct object *object = object__new(OBJECT_VDSO, dup(fd), NULL);
	object->stamp = XXH3_64bits(image, size);
	return object;
}

struct object *object__own_vdso(void)
{
	const Elf64_Ehdr *header = (const void *)getauxval(AT_SYSINFO_EHDR);

	return object__vdso(header,
			    header ? header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) : 0);
}

void object__set_jail(struct object *object, int folder)
{
	object->jail = fcntl(folder, F_DUPFD_CLOEXEC, 0);
	object->root = root__of_folder(object->jail);
}

struct object *object__get(struct object *object)
{
	object->references++;
	return object;
}

static void object__unload(struct object *object)
{
	open_dwarf__free(TAKE(object->dwarf));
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
	fd__close(&object->jail);
	jit_map__free(object->jit);
	if (root__is_jail(object->root))
		free((char *)object->root);
	free(object->path);
	free(object);
}

bool object__is_intact(const struct object *object)
{
	struct stat now;

	return !fstat(object->fd, &now) && file_status__same_contents(&object->status, &now);
}

bool object__confirm(struct object *object)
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

	int fd = dup(object->fd);
	object->image = image__open(fd);
	if (!object->image) {
		object->problem =
			fd < 0 ? "there are too many open files" : "it is not an ELF file";
		return object__confirm(object);
	}
	object->image->author = object->author;
	if (is_stripped(object->image))
		object->debug = debug_file__find(object->image, object->root, object->path);
	go_table__open(&object->go, object->image);
	cfi__index(&object->cfi, object->image, object->debug);
	if (object->image->claims_too_much)
		object->problem = "its sections claim more than 256 times its size on disk";
	return object__confirm(object);
}

void object__paint_rules(const struct object *object, struct rule_painter *painter)
{
	if (!arch__walks_elf(object->image->header.e_machine))
		return;
	/* Any function that has no entry may be one whose entry could not be read. */
	if (object->cfi.malformed)
		rule_painter__paint(painter, painter->start, painter->end,
				    RULE_OF_KIND(RULE_MALFORMED));
	image__isa(object->image)->paint_rules(object->image, &object->cfi, painter);
	/* Unlike Go's DWARF, this tells where stacks begin and where they are switched. */
	go_table__paint(&object->go, painter);
}
