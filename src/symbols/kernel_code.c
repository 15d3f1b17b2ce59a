/*
 * A vmlinux comes first, because it has lines. /proc/kcore has only instructions, but also those of
 * modules and BPF programs, and as they were patched at boot.
 *
 * A profile knows a kernel function by its name and size alone, so that is how it is found again.
 */
#include "symbols/kernel_code.h"

#include <errno.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "symbols/kallsyms.h"
#include "symbols/names.h"

#define KCORE "/proc/kcore"
#define MAX_FUNCTION_SIZE MIB
/* The kernel counts a function's size up to the next, and a vmlinux only to its end. */
#define MAX_PADDING 128
#define NEEDS_VMLINUX "install the kernel's debug package, or name its vmlinux with -k"

/* The size, from `least` to `most`, that `start` was made of; or zero. */
static u64 size_behind(const char *name, u64 start, u64 least, u64 most)
{
	for (u64 size = least; size <= most; size++) {
		if (kernel__function_start(name, size) == start)
			return size;
	}
	return 0;
}

bool kernel_code__is_at(const struct object *object, u64 address, const char *name, u64 start)
{
	const struct function *function = functions__find(&object->functions, address);

	/* Its aliases come before it. */
	for (size_t i = function ? function - object->functions.at + 1 : 0;
	     i-- > 0 && object->functions.at[i].start == function->start;) {
		u64 size = function->end - function->start;

		if (!strcmp(object->functions.at[i].name, name))
			return size_behind(name, start, size, size + MAX_PADDING);
	}
	return false;
}

static bool is_core(const struct kernel_function *wanted)
{
	return !strcmp(wanted->binary, KERNEL_BINARY);
}

/* `same_build`: the name will do, if there is no other of it. */
static bool locate(const struct object *object, const struct kernel_function *wanted,
		   bool same_build, struct extent *extent)
{
	u64 size = size_behind(wanted->name, wanted->start, 1, MAX_FUNCTION_SIZE),
	    best = UINT64_MAX;
	u64 padding = strcmp(object->path, KCORE) ? MAX_PADDING : 0;
	size_t namesakes = 0;

	vec__for_each(function, &object->functions) {
		u64 own = function->end - function->start, gap = MAX(own, size) - MIN(own, size);

		if (strcmp(function->name, wanted->name))
			continue;
		if (size && function->flags & FUNCTION_UNSIZED)
			gap = 0;
		namesakes++;
		if (gap < best) {
			best = gap;
			*extent = (struct extent){ function->start,
						   function->start + (gap ? own : size) };
		}
	}
	return (size && best <= padding) || (same_build && namesakes == 1);
}

static struct error *open_vmlinux(const char *path, const char *build_id, const char *root,
				  struct object **result)
{
	int fd = file__open_regular("%s", path);
	OWNED(object__put) struct object *object = object__new(path, fd, NULL);

	if (fd < 0)
		return error__new("cannot read %s: %s", path, file__problem());
	object->root = root;
	if (!object__load(object))
		return error__new("cannot read %s: %s; a vmlinuz is compressed, and has no symbols",
				  path, object->problem);
	if (*build_id && strcmp(object->image->build_id, build_id))
		return error__new(
			"%s is not the kernel that was profiled; that has the build id %s", path,
			build_id);
	if (!object__load_names(object))
		return error__new("cannot read %s: %s", path, object->problem);
	*result = TAKE(object);
	return NULL;
}

static struct object *search_for_vmlinux(const struct kernel_function *wanted, const char *root)
{
	static const struct {
		const char *before, *after;
	} places[] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/usr/lib/debug/boot/vmlinux-", ".debug" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/boot/vmlinux-", "" },
	};
	CLEANUP(string_vec__free) string_vec paths = { 0 };
	const char *id = wanted->build_id;
	struct object *object = NULL;
	struct utsname system;

	if (!build_id__is_sound(id))
		return NULL;
	uname(&system);
	vec__push(&paths,
		  alloc__format("%s/usr/lib/debug/.build-id/%.2s/%s.debug", root, id, id + 2));
	array__for_each(place, places)
		vec__push(&paths, alloc__format("%s%s%s%s", root, place->before,
						*wanted->release ? wanted->release : system.release,
						place->after));
	vec__push(&paths, alloc__format("%s/boot/vmlinux", root));
	vec__push(&paths, alloc__string("vmlinux"));
	for (size_t i = 0; i < paths.len && !object; i++)
		error__free(open_vmlinux(paths.at[i], id, root, &object));
	return object;
}

/* Gives the cause of a failure. */
static const char *open_kcore(struct object **result)
{
	int fd = file__open_regular(KCORE);

	if (fd < 0)
		return errno == ENOENT ? "there is no " KCORE
				       : KCORE " needs root with CAP_SYS_RAWIO, and no lockdown";

	OWNED(object__put) struct object *object = object__new(KCORE, fd, NULL);
	object->image = image__open(dup(fd));
	if (!object->image)
		return KCORE " is masked";

	struct kallsyms *symbols = kallsyms__read(file__open_regular(KALLSYMS_PATH));
	if (!symbols)
		return "/proc/kallsyms shows addresses only with CAP_SYSLOG";
	object->loaded = object->named = true;
	object->image->memory = kallsyms__into_functions(symbols, &object->functions);
	functions__sort(&object->functions);
	*result = TAKE(object);
	return NULL;
}

static bool is_running(const struct kernel_function *wanted)
{
	OWNED(free) char *build_id = kernel__build_id();
	struct utsname system;

	uname(&system);
	return *wanted->build_id ? !strcmp(wanted->build_id, build_id)
				 : !*wanted->release || !strcmp(wanted->release, system.release);
}

static struct error *open_running(const struct kernel_function *wanted, struct object **object)
{
	const char *problem = is_running(wanted) ? open_kcore(object) : "another kernel is running";

	if (!problem)
		return NULL;
	if (is_core(wanted))
		return error__new("no vmlinux was found, and %s; " NEEDS_VMLINUX, problem);
	return error__new("a module or a BPF program is read from " KCORE
			  " while it is loaded, and %s",
			  problem);
}

struct error *kernel_code__find(const struct kernel_function *wanted, struct kernel_files files,
				const struct finder *finder, struct object **result,
				struct extent *extent)
{
	OWNED(object__put) struct object *object = NULL;

	if (is_core(wanted) && files.vmlinux && !files.ignore_vmlinux)
		TRY(open_vmlinux(files.vmlinux, wanted->build_id, finder__root(finder), &object));
	else if (is_core(wanted) && !files.ignore_vmlinux)
		object = search_for_vmlinux(wanted, finder__root(finder));

	struct error *error = object ? NULL : open_running(wanted, &object);
	if (!object)
		return error;
	if (!locate(object, wanted, is_core(wanted) && *wanted->build_id, extent))
		return error__new("%s has no function of that name and size; %s", object->path,
				  is_core(wanted) ? NEEDS_VMLINUX
						  : "load the same build of it again");
	*result = TAKE(object);
	return NULL;
}
