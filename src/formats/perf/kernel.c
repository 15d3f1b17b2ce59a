#include "formats/perf/kernel.h"

#include <fcntl.h>
#include <sys/utsname.h>

#include "base/file.h"

#define NAME_A_LIST "name its /proc/kallsyms with --kallsyms"
/* Ranges that have had one address, one after the other, are looked through this far. */
#define MAX_REUSES 256

void perf_kernel__free(struct perf_kernel *kernel)
{
	vec__free(&kernel->ranges);
	kallsyms__free(kernel->symbols);
	kallsyms__free(kernel->modules);
}

/* As the kernel has it: /lib/modules/.../snd-pcm.ko.xz is [snd_pcm]. */
static const char *module_name(struct profile *profile, const char *path)
{
	const char *file = basename(path);
	OWNED(free) char *name = alloc__format("[%.*s]", (int)strcspn(file, "."), file);

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return *path == '[' ? path : profile__text(profile, profile__string(profile, name));
}

static void perf_kernel__add_range(struct perf_kernel *kernel, struct kernel_range range)
{
	size_t at = vec__partition_point(other, &kernel->ranges, other->start <= range.start);

	vec__splice(&kernel->ranges, at, 0, &range, 1);
}

static struct kernel_range *perf_kernel__range(const struct perf_kernel *kernel, u64 address,
					       u64 time)
{
	size_t at = vec__partition_point(range, &kernel->ranges, range->start <= address);

	for (size_t tries = MIN(at, MAX_REUSES); tries; tries--) {
		struct kernel_range *range = &kernel->ranges.at[--at];

		if (address < range->end && range->since <= time && time < range->until)
			return range;
	}
	return NULL;
}

void perf_kernel__apply(struct perf_kernel *kernel, const struct change *change,
			const char *build_id)
{
	u64 end = change->start + MIN(change->size, UINT64_MAX - change->start);
	struct kernel_range range = { change->start, end, change->time, UINT64_MAX }, *gone;
	const char *text = change->text;

	kernel->changed = change->time;
	if (change->kind == CHANGE_KERNEL_CODE_REMOVED) {
		if ((gone = perf_kernel__range(kernel, change->start, change->time)) &&
		    gone->function)
			gone->until = change->time;
	} else if (change->kind == CHANGE_KERNEL_CODE_ADDED) {
		range.binary = range.function = text;
		perf_kernel__add_range(kernel, range);
	} else if (starts_with(text, KERNEL_BINARY)) {
		kernel->start = change->start;
		/* perf gives no size where it could not read the kernel's addresses. */
		kernel->end = change->size ? end : UINT64_MAX;
		kernel->anchor = text + strlen(KERNEL_BINARY);
		kernel->anchor_address = change->offset;
		kernel->build_id = build_id;
	} else if (*text == '[' || *text == '/') {
		range.binary = module_name(kernel->resolver->profile, text);
		perf_kernel__add_range(kernel, range);
	}
}

/* A file that was cut has lost its word on which kernel it is of, but still has where that lay. */
static bool perf_kernel__lies_as_ours(const struct perf_kernel *kernel)
{
	return kernel->anchor &&
	       kallsyms__address(kernel->symbols, kernel->anchor) == kernel->anchor_address &&
	       kallsyms__address(kernel->symbols, "_etext") == kernel->end;
}

static bool perf_kernel__needs_names(const struct perf_kernel *kernel)
{
	const struct input_wishes *wishes = &kernel->options->wishes;
	enum sample_field shown = wishes->fields | (wishes->branches ? SAMPLE_BRANCHES : 0);

	vec__for_each(event, &kernel->header->events) {
		if (perf_attr__fields(&event->attr) & shown)
			return true;
	}
	return wishes->stacks || !wishes->no_kernel_names;
}

/* Returns why there are none, or NULL. */
static const char *perf_kernel__find_symbols(struct perf_kernel *kernel)
{
	const struct perf_header *header = kernel->header;
	const char *release = profile__text(header->profile, header->release);
	const char *build_id = kernel->build_id && *kernel->build_id
				       ? kernel->build_id
				       : perf_header__build_id(header, KERNEL_BINARY);
	OWNED(free) char *running = kernel__build_id();
	struct utsname system;

	if (*build_id)
		profile__add_fact(header->profile, KERNEL_BUILD_ID_FACT, build_id);
	if (!perf_kernel__needs_names(kernel))
		return NULL;
	if (kernel->options->kallsyms) {
		kernel->symbols =
			kallsyms__read(open(kernel->options->kallsyms, O_RDONLY | O_CLOEXEC));
		return kernel->symbols ? NULL : "the file that --kallsyms names has no addresses";
	}

	/* Each boot puts the kernel in another place. */
	if (!kernel->anchor_address)
		return "the profile does not say where it lay in memory; " NAME_A_LIST;
	uname(&system);

	bool unsure = !*build_id && !*release && header->tells_machine;
	bool ours = *build_id  ? !strcmp(build_id, running)
		    : *release ? !strcmp(release, system.release)
			       : kernel->local;
	/* The kernel takes 30 ms and more to print its list, so a copy that perf has kept is
	 * better. */
	kernel->symbols =
		kallsyms__read(finder__open_cached(kernel->options->finder, build_id, "kallsyms"));
	kernel->has_newer_modules = kernel->symbols && ours;
	if (!kernel->symbols && (ours || unsure))
		kernel->symbols = kallsyms__read(file__open_regular(KALLSYMS_PATH));
	if (kernel->symbols && unsure && !perf_kernel__lies_as_ours(kernel))
		kallsyms__free(TAKE(kernel->symbols));
	if (kernel->symbols)
		return NULL;
	return ours ? KALLSYMS_PATH " hides its addresses; run as root"
		    : "it is not the kernel that is running; " NAME_A_LIST;
}

static void perf_kernel__load_symbols(struct perf_kernel *kernel)
{
	struct profile *profile = kernel->resolver->profile;
	const char *problem = perf_kernel__find_symbols(kernel);
	u64 anchor = kernel->symbols && kernel->anchor
			     ? kallsyms__address(kernel->symbols, kernel->anchor)
			     : 0;

	kernel->looked_for_symbols = true;
	if (anchor && kernel->anchor_address)
		kernel->shift = anchor - kernel->anchor_address;
	if (problem) {
		string_id path = profile__string(profile, KERNEL_BINARY);

		profile__binary(profile,
				(struct binary){ .path = path,
						 .problem = profile__string(profile, problem),
						 .kernel = true });
	}
}

/* Modules move too, and each by itself, so one has names only if the list has it where it was. */
static struct kernel_place perf_kernel__in_module(struct perf_kernel *kernel,
						  const struct kernel_range *module, u64 address)
{
	struct kernel_place place = { .binary = module->binary };

	if (kernel->has_newer_modules)
		kernel->modules = kallsyms__read(file__open_regular(KALLSYMS_PATH));
	kernel->has_newer_modules = false;

	const struct kallsyms *symbols = kernel->modules ?: kernel->symbols;
	if (!symbols)
		return place;

	struct kernel_place first = kallsyms__find(symbols, module->start);
	struct kernel_place found = kallsyms__find(symbols, address);
	return !first.into && !strcmp(first.binary, module->binary) &&
			       !strcmp(found.binary, module->binary)
		       ? found
		       : place;
}

static struct kernel_place perf_kernel__in_image(const struct perf_kernel *kernel, u64 address)
{
	struct kernel_place place = { .binary = KERNEL_BINARY };

	if (!kernel->symbols)
		return place;

	/* Any other code is of the list's time, and not of the file's. */
	struct kernel_place found = kallsyms__find(kernel->symbols, address + kernel->shift);
	return strcmp(found.binary, KERNEL_BINARY) ? place : found;
}

const char *perf_kernel__function(void *context, u64 *address)
{
	struct perf_kernel *kernel = context;

	if (!kernel->looked_for_symbols)
		perf_kernel__load_symbols(kernel);

	struct kernel_place place = perf_kernel__in_image(kernel, *address);
	*address -= place.into;
	return place.function;
}

frame_id perf_kernel__frame(struct perf_kernel *kernel, u64 address, u64 time)
{
	const struct kernel_range *range = perf_kernel__range(kernel, address, time);

	if (range && range->function)
		return resolver__kernel_frame(kernel->resolver,
					      (struct kernel_place){ range->binary, range->function,
								     address - range->start,
								     range->end - range->start });
	if (!kernel->looked_for_symbols)
		perf_kernel__load_symbols(kernel);
	if (range)
		return resolver__kernel_frame(kernel->resolver,
					      perf_kernel__in_module(kernel, range, address));

	struct kernel_place place = perf_kernel__in_image(kernel, address);
	if (!place.function && (address < kernel->start || address >= kernel->end))
		return FRAME_UNKNOWN;
	return resolver__kernel_frame(kernel->resolver, place);
}
