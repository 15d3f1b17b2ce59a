#include "formats/annotator.h"

#include <inttypes.h>

#include "elf/debug_file.h"
#include "profile/candidates.h"
#include "symbols/debug_info.h"
#include "symbols/kallsyms.h"
#include "symbols/names.h"

#define STUB_SUFFIX "@plt"

/* A binary in which a profile has met the function. */
struct build {
	KEY(binary_id binary;)
	u64 period;
	/* The offset of the last frame in it. */
	u64 last;
};

typedef TABLE(struct build) build_table;

static int compare_builds(const void *left, const void *right, void *context __unused_arg)
{
	const struct build *a = left, *b = right;

	return COMPARE(b->period, a->period) ?: COMPARE(a->binary, b->binary);
}

static void find_builds(build_table *builds, const struct leaves *leaves, symbol_id symbol)
{
	const struct profile *profile = leaves->profile;

	vec__reserve(builds, 1);
	vec__for_each(frame, &profile->frames) {
		if (frame->symbol != symbol)
			continue;

		struct build *build = table__entry(builds, { .binary = frame->binary });
		build->period += leaves->counts[frame - profile->frames.at].period;
		build->last = MAX(build->last, frame->offset);
	}
	vec__sort(builds, compare_builds, NULL);
}

/* Its value, if the profile has just one; else empty. */
static const char *sole_fact(const struct profile *profile, const char *name, bool *several)
{
	const char *value = "";
	size_t count = 0;

	vec__for_each(fact, &profile->facts) {
		if (!strcmp(profile__text(profile, fact->name), name) && !count++)
			value = profile__text(profile, fact->value);
	}
	*several = count > 1;
	return *several ? "" : value;
}

static struct error *find_in_kernel(const struct annotator *annotator,
				    const struct profile *profile, const struct subject *subject,
				    struct object **object, struct extent *extent)
{
	bool several;
	struct kernel_function wanted = { subject->path, subject->name, subject->start,
					  subject->build_id,
					  sole_fact(profile, RELEASE_FACT, &several) };

	if (!*wanted.build_id) {
		wanted.build_id = sole_fact(profile, KERNEL_BUILD_ID_FACT, &several);
		if (several)
			return error__new(
				"the inputs are of several kernels; annotate one at a time");
	}
	if (!strcmp(subject->name, UNKNOWN_NAME))
		return error__new(
			"the profile has no name for that part of the kernel; record with "
			"CAP_SYSLOG, or give a perf.data its symbols with --kallsyms");
	return kernel_code__find(&wanted, annotator->kernel, annotator->finder, object, extent);
}

static struct error *find_in_binary(const struct annotator *annotator,
				    const struct subject *subject, u64 last, struct object **result,
				    struct extent *extent)
{
	OWNED(object__put)
	struct object *object = finder__open(
		annotator->finder,
		&(struct wanted_binary){ subject->path, subject->build_id, subject->stamp });

	if (!object->problem && annotator->listing.servers && !object->debug &&
	    !object__has_dwarf(object))
		object->debug = debug_file__by_build_id(object->image->build_id, object->author,
							object->root, annotator->listing.servers,
							object->path);
	if (object->problem && !strcmp(subject->path, OBJECT_VDSO))
		return error__new("only the running kernel's 64-bit vDSO can be read, and those "
				  "that perf has kept");
	if (object->problem || !object__load_names(object))
		return error__new("%s%s", object->problem,
				  strchr(object->problem, ';')
					  ? ""
					  : "; record again, or name a folder that has that build "
					    "with --symfs");
	if (!image__address_of(object->image, subject->start, &extent->start))
		return error__new("the file has no code at that offset");

	struct code_name function = object__name(object, subject->start);
	u64 sampled = extent->start + (MAX(last, subject->start) - subject->start) + 1;
	free(function.name);
	extent->end = MAX(function.end, sampled);
	extent->open = function.end < sampled;
	*result = TAKE(object);
	return NULL;
}

static struct error *annotate(const struct annotator *annotator, const struct leaves *leaves,
			      struct subject subject, struct object *object, struct extent extent,
			      struct annotation **result)
{
	struct listing_options options = annotator->listing;
	struct listing *listing;

	options.no_inlines = leaves->no_inlines;
	TRY(listing__new(object, extent, &options, &listing));
	*result = annotation__new(subject, listing);
	annotation__count(*result, leaves);
	return NULL;
}

static struct subject subject__of(const struct profile *profile, symbol_id symbol, binary_id id)
{
	const struct binary *binary = &profile->binaries.at[id];

	return (struct subject){
		profile__symbol_name(profile, symbol),	  profile__text(profile, binary->path),
		profile__text(profile, binary->build_id), binary->stamp,
		profile->symbols.at[symbol].start,	  binary->kernel
	};
}

static struct error *open_build(const struct annotator *annotator, const struct leaves *leaves,
				symbol_id symbol, const struct build *build,
				struct annotation **result)
{
	const struct profile *profile = leaves->profile;
	struct subject subject = subject__of(profile, symbol, build->binary);
	const char *problem = profile__text(profile, profile->binaries.at[build->binary].problem);
	OWNED(object__put) struct object *object = NULL;
	struct extent extent = { 0 };

	if (!subject.kernel && *subject.path != '/' && strcmp(subject.path, OBJECT_VDSO))
		return error__new("the profile names no file for it; neither folded text nor code "
				  "that is made at run time has one");
	if (!subject.kernel && !*subject.build_id && !subject.stamp && *problem)
		return error__new("%s", problem);
	TRY(subject.kernel ? find_in_kernel(annotator, profile, &subject, &object, &extent)
			   : find_in_binary(annotator, &subject, build->last, &object, &extent));
	return annotate(annotator, leaves, subject, object, extent, result);
}

struct error *annotator__open(const struct annotator *annotator, const struct leaves *leaves,
			      symbol_id symbol, struct annotation **result)
{
	const struct profile *profile = leaves->profile;
	const char *name = profile__symbol_name(profile, symbol);
	CLEANUP(table__free) build_table builds = { 0 };
	OWNED(error__free) struct error *first = NULL;

	symbol = candidates__host(leaves, symbol);
	find_builds(&builds, leaves, symbol);
	if (!builds.len || profile->symbols.at[symbol].binary == BINARY_UNKNOWN)
		return error__new("cannot annotate %s: the profile has no binary or address for it",
				  name);
	vec__for_each(build, &builds) {
		/* A build without samples is no stand-in for one that has them. */
		if (first && !build->period && builds.at[0].period)
			break;

		struct error *error = open_build(annotator, leaves, symbol, build, result);
		if (!error)
			return NULL;
		if (first)
			error__free(error);
		else
			first = error;
	}
	return error__wrap(TAKE(first), "cannot annotate %s in %s", name,
			   profile__text(profile, profile->symbols.at[symbol].path));
}

static bool is_exported(const struct listing *listing)
{
	CLEANUP(vec__free) function_vec exports = { 0 };

	functions__add_symbols(&exports, listing->object->image, SHT_DYNSYM);
	vec__for_each(function, &exports) {
		if (function->start == listing->start)
			return true;
	}
	return false;
}

/* The function that a stub with this name leads to, if that is plain; else NULL. */
static struct annotation *behind_stub(const struct annotator *annotator,
				      const struct leaves *leaves, const char *name)
{
	size_t length = strlen(name) - strlen(STUB_SUFFIX);
	OWNED(annotation__free) struct annotation *annotation = NULL;
	symbol_id symbol = SYMBOL_UNKNOWN;

	if (strlen(name) <= strlen(STUB_SUFFIX) || strcmp(name + length, STUB_SUFFIX))
		return NULL;

	OWNED(free) char *target = alloc__prefix(name, length);
	error__free(candidates__pick(leaves, target, &symbol));
	if (!profile__in_kernel(leaves->profile, symbol) &&
	    !strcmp(profile__symbol_name(leaves->profile, symbol), target))
		error__free(annotator__open(annotator, leaves, symbol, &annotation));
	return annotation && is_exported(annotation->listing) ? TAKE(annotation) : NULL;
}

/* The profile may know it by an alias, or in a module. */
static struct subject kernel_subject(const struct profile *profile, const struct object *object,
				     struct subject subject, struct code_name function)
{
	for (symbol_id id = 0; id < profile->symbols.len; id++) {
		if (profile__in_kernel(profile, id) &&
		    kernel_code__is_at(object, function.address, profile__symbol_name(profile, id),
				       profile->symbols.at[id].start))
			return subject__of(profile, id, profile->symbols.at[id].binary);
	}
	subject.start = kernel__function_start(subject.name, function.end - function.address);
	subject.path = KERNEL_BINARY;
	return subject;
}

struct error *annotator__follow(const struct annotator *annotator, const struct leaves *leaves,
				const struct annotation *from, u64 *address,
				struct annotation **result)
{
	struct object *object = from->listing->object;
	struct subject subject = from->subject;

	if (!subject.kernel && !object__is_intact(object))
		return error__new("cannot read %s: it has changed since it was opened",
				  subject.path);

	struct code_name function = object__name_at(object, *address);
	OWNED(free)
	char *name =
		function.name
			?: alloc__format("%s+0x%" PRIx64, basename(subject.path), function.address);
	*result = behind_stub(annotator, leaves, name);
	if (*result) {
		*address = (*result)->listing->start;
		return NULL;
	}

	struct extent extent = { function.address, function.end ?: *address + 1, !function.end };
	subject.name = name;
	subject.start = function.offset;
	if (subject.kernel)
		subject = kernel_subject(leaves->profile, object, subject, function);
	return error__wrap(annotate(annotator, leaves, subject, object, extent, result),
			   "cannot annotate %s", name);
}
