#include "symbols/names.h"

#include <unistd.h>

#include "elf/debug_file.h"
#include "elf/demangle.h"
#include "elf/isa.h"
#include "elf/plt.h"

/* Some functions set up their frame only on a slow path. */
#define MAX_PROLOGUE_SIZE (32 * KIB)

/* The vDSO is stripped, and some of its exports only jump to the function that does the work. */
static void object__name_jump_targets(struct object *object)
{
	CLEANUP(vec__free) function_vec targets = { 0 };

	vec__for_each(function, &object->functions) {
		struct cursor code = image__bytes_from(object->image, function->start);
		struct function target = *function;

		if (!image__isa(object->image)
			     ->jump_target(cursor__split(&code, function->end - function->start),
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
	if (!strcmp(object->path, OBJECT_VDSO) && image__isa(object->image))
		object__name_jump_targets(object);
}

bool object__load_names(struct object *object)
{
	if (!object__load(object) || object->named)
		return object->image;
	object->named = true;
	object__read_names(object);
	return object__confirm(object);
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
	found.end = range ? range->start + range->size : 0;
	if (function &&
	    (!range || !(function->flags & FUNCTION_UNSIZED) || function->end < found.end))
		found.end = function->end;
	if (function) {
		OWNED(free) char *name = demangle(function->name);

		found.name =
			alloc__format("%s%s", name, function->flags & FUNCTION_STUB ? "@plt" : "");
	}
	return found;
}

struct code_name object__name_at(struct object *object, u64 address)
{
	if (object__load_names(object)) {
		vec__for_each(segment, &object->image->segments) {
			if (segment->executable && address - segment->address < segment->size)
				return object__name(object,
						    address - segment->address + segment->offset);
		}
	}
	return (struct code_name){ .address = address };
}

bool is_thrower(const char *name)
{
	static const char *const throwers[] = { "_Unwind_RaiseException", "_Unwind_Resume",
						"_Unwind_Resume_or_Rethrow",
						"_Unwind_ForcedUnwind" };

	if (name[0] != '_' || name[1] != 'U')
		return false;
	array__for_each(thrower, throwers) {
		if (strcspn(name, "@") == strlen(*thrower) && starts_with(name, *thrower))
			return true;
	}
	return false;
}

/* The site ends at the offset `end`. */
static bool object__may_call_thrower(struct object *object, u64 end, struct code_site site)
{
	if (!site.is_direct)
		return site.is_call;

	OWNED(free) char *target = object__name(object, end + site.distance).name;
	return target && is_thrower(target);
}

enum code_doubt object__doubts(struct object *object, u64 offset)
{
	struct code_name function = object__name(object, offset);
	OWNED(free) char *name = function.name;
	size_t before = MIN(offset - function.offset, MAX_PROLOGUE_SIZE);
	enum code_doubt doubts = 0;
	const struct isa *isa = object->image ? image__isa(object->image) : NULL;
	u64 end = isa ? (offset | (isa->alignment - 1)) + 1 : 0;
	u8 code[MAX_PROLOGUE_SIZE], last[ISA_SITE_SIZE];

	if (!isa || pread(object->fd, last, sizeof(last), end - sizeof(last)) != sizeof(last))
		return 0;

	struct code_site site = isa->read_site(last);
	if (!site.is_call)
		doubts |= DOUBT_NO_CALL;
	if (!object__may_call_thrower(object, end, site))
		doubts |= DOUBT_NO_THROW;
	if (site.has_left_frame)
		doubts |= DOUBT_NO_FRAME;
	/* Go's own table has vouched for its frames. */
	if (name && !object->go.count &&
	    pread(object->fd, code, before, function.offset) == (ssize_t)before &&
	    !isa->sets_frame_pointer(cursor__over(code, before), image__word_size(object->image)))
		doubts |= DOUBT_NO_FRAME;
	return object__is_intact(object) ? doubts : 0;
}
