#include "formats/perf/machine.h"

#include <linux/perf_event.h>
#include <sys/utsname.h>

#include "base/clock.h"

/* Files get their times from a clock that moves in ticks. */
#define FILE_TIME_SLACK (20 * MILLISECOND)
#define CLOCK_SLACK (10 * SECOND)
/* A map is read only afterwards, so its lines have no times. This is later than any. */
#define TIMELESS (UINT64_MAX / 2)
#define GUEST_KERNEL_BINARY "[guest.kernel.kallsyms]"
/* Sets the kernel's versions apart from those of spaces. */
#define KERNEL_VERSIONS (1U << 31)

void perf_machine__free(struct perf_machine *machine)
{
	vec__free(&machine->changes);
	table__free(&machine->paths);
	perf_tasks__free(&machine->tasks);
	resolver__free(&machine->resolver);
	spaces__free(&machine->spaces);
	vec__for_each(known, &machine->objects)
		object__put(known->object);
	table__free(&machine->objects);
	vec__for_each(process, &machine->processes)
		object__put(process->jit);
	table__free(&machine->processes);
	perf_kernel__free(&machine->kernel);
	free(machine->cache);
}

static struct perf_path *perf_machine__path(struct perf_machine *machine, const struct change *map)
{
	return table__entry(&machine->paths,
			    { .path = profile__string(machine->header->profile, map->text),
			      .device = map->file.device,
			      .file = map->file });
}

static void perf_machine__note_file(struct perf_machine *machine, const struct change *map)
{
	struct perf_path *known = perf_machine__path(machine, map);

	known->was_reused |= known->file.inode != map->file.inode ||
			     (known->file.generation && map->file.generation &&
			      known->file.generation != map->file.generation);
	known->file.generation = known->file.generation ?: map->file.generation;
}

void perf_machine__note(struct perf_machine *machine, const struct perf_record *record)
{
	struct profile *profile = machine->header->profile;
	struct perf_change kept = { record->change, .number = machine->changes.len,
				    .misc = record->misc };

	if (kept.change.time)
		machine->first_change = MIN(machine->first_change ?: UINT64_MAX, kept.change.time);
	machine->last_change = MAX(machine->last_change, kept.change.time);
	if (kept.change.kind == CHANGE_EXIT)
		return;
	if (kept.change.kind == CHANGE_MAP && kept.change.file.inode)
		perf_machine__note_file(machine, &kept.change);
	if (kept.change.text)
		kept.change.text =
			profile__text(profile, profile__string(profile, kept.change.text));
	if (record->build_id.at) {
		OWNED(free)
		char *text = build_id__text(record->build_id.at, cursor__left(&record->build_id));

		kept.build_id = profile__string(profile, text);
	}
	vec__push(&machine->changes, kept);
}

static int compare_changes(const void *left, const void *right, void *context __unused_arg)
{
	const struct perf_change *a = left, *b = right;

	return COMPARE(a->change.time, b->change.time) ?: COMPARE(a->number, b->number);
}

/* A file that does not say may be from here, unless its perf is older than our kernels. */
static bool is_from_this_machine(const struct perf_header *header)
{
	struct utsname system;

	uname(&system);
	if (!header->tells_machine)
		return header->events.at[0].attr.size >= PERF_ATTR_SIZE_VER5;
	return !strcmp(profile__text(header->profile, header->hostname), system.nodename) &&
	       !strcmp(profile__text(header->profile, header->release), system.release);
}

void perf_machine__start(struct perf_machine *machine)
{
	machine->tasks.profile = machine->resolver.profile = machine->header->profile;
	machine->tasks.host = machine->header->hostname;
	machine->kernel =
		(struct perf_kernel){ machine->header, machine->options, &machine->resolver,
				      is_from_this_machine(machine->header) };
	machine->kernel_version = KERNEL_VERSIONS;
	machine->cache = alloc__zeroed(1 << PERF_CACHE_BITS, sizeof(*machine->cache));

	if (machine->header->tracepoints)
		tracepoints__name_functions(machine->header->tracepoints, perf_kernel__function,
					    &machine->kernel);

	vec__sort(&machine->changes, compare_changes, NULL);
	vec__for_each(kept, &machine->changes)
		perf_tasks__apply(&machine->tasks, &kept->change);
	perf_tasks__settle(&machine->tasks);
}

/*
 * The latest that a change can have happened, since 1970. The records' clock has no known start,
 * but the file was written after the last of them. It may run a little faster than the files'
 * clock.
 */
static u64 perf_machine__date(const struct perf_machine *machine, const struct change *change)
{
	u64 age = machine->last_change - MAX(change->time, machine->first_change);

	age -= MIN(age, age / 100 + FILE_TIME_SLACK);
	return machine->written - MIN(machine->written, age);
}

static struct object *perf_machine__open(struct perf_machine *machine,
					 const struct perf_change *map)
{
	const struct perf_header *header = machine->header;
	const char *path = map->change.text;
	const struct perf_build_id *listed =
		table__find(&header->build_ids, { .path = profile__string(header->profile, path) });
	struct wanted_binary wanted = {
		.path = path,
		.build_id = profile__text(header->profile, map->build_id),
		.file = header->tells_machine ? map->change.file : (struct file_id){ 0 },
		.local = machine->kernel.local,
		.before = perf_machine__date(machine, &map->change),
	};

	if (!map->build_id && listed && !listed->has_rivals) {
		wanted.build_id = profile__text(header->profile, listed->build_id);
		wanted.build_id_time = machine->written;
		wanted.path_was_shared = perf_machine__path(machine, &map->change)->was_reused;
	}
	/* That of a 32-bit process is not ours. */
	if (*path == '/' || (!strcmp(path, OBJECT_VDSO) && map->change.start > UINT32_MAX))
		return finder__find(machine->options->finder, &wanted);
	return object__new(path, -1, NULL);
}

/* The earliest that a fork can have happened, since 1970. perf's clock is about ours. */
static u64 perf_machine__birth(const struct perf_machine *machine, const struct change *fork)
{
	u64 date = MIN(perf_machine__date(machine, fork), clock__to_wall(fork->time));

	return date - MIN(date, CLOCK_SLACK);
}

static struct jit_file perf_machine__jit_file(const struct perf_machine *machine, u32 pid)
{
	const char *root = finder__root(machine->options->finder);
	const struct perf_process *process = table__find(&machine->processes, { .pid = pid });
	struct jit_file file;

	if (*root || !machine->kernel.local)
		return jit_file__under(*root ? root : NULL, pid, machine->owner, 0);
	if (jit_file__of_process(&file, pid, machine->written))
		return file;
	return jit_file__under("", pid, machine->owner, process ? process->born : 0);
}

/* The object of a process's anonymous code. */
static struct object *perf_machine__jit(struct perf_machine *machine, u32 pid)
{
	struct perf_process *process = table__entry(&machine->processes, { .pid = pid });
	OWNED(free) char *name = alloc__format("[JIT] tid %d", (int)pid);

	if (!process->jit)
		process->jit = jit_map__new_object(name, perf_machine__jit_file(machine, pid));
	jit_map__set_advice(process->jit->jit, process->advice);
	return process->jit;
}

static void perf_machine__fork(struct perf_machine *machine, struct change *fork)
{
	const struct perf_process *parent =
		table__find(&machine->processes, { .pid = fork->parent_pid });
	struct object *inherited = parent ? parent->jit : NULL;
	struct perf_process *child = table__entry(&machine->processes, { .pid = fork->pid });

	object__put(child->jit);
	*child = (struct perf_process){ .pid = fork->pid,
					.born = perf_machine__birth(machine, fork) };
	if (inherited) {
		fork->object = perf_machine__jit(machine, fork->pid);
		jit_map__inherit(fork->object->jit, inherited, TIMELESS);
	}
}

static struct object *perf_machine__object(struct perf_machine *machine,
					   const struct perf_change *map)
{
	const struct change *change = &map->change;
	const char *advice = jit__advice_for(change->text);

	if (jit__is_anonymous(change->text))
		return perf_machine__jit(machine, change->pid);
	if (advice) {
		table__entry(&machine->processes, { .pid = change->pid })->advice = advice;
		perf_machine__jit(machine, change->pid);
	}

	struct perf_object wanted = { .path = profile__string(machine->header->profile,
							      change->text),
				      .build_id = map->build_id,
				      .file = change->file };
	wanted.file.device = *change->text != '/' && change->start > UINT32_MAX;

	struct perf_object *known = table__entry(&machine->objects, wanted);
	known->object = known->object ?: perf_machine__open(machine, map);
	return known->object;
}

static void perf_machine__apply(struct perf_machine *machine, const struct perf_change *kept)
{
	u16 mode = kept->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct change change = kept->change;

	if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
		return;
	if (change.kind == CHANGE_KERNEL_CODE_ADDED || change.kind == CHANGE_KERNEL_CODE_REMOVED ||
	    (change.kind == CHANGE_MAP && mode == PERF_RECORD_MISC_KERNEL)) {
		perf_kernel__apply(&machine->kernel, &change,
				   profile__text(machine->header->profile, kept->build_id));
		machine->kernel_version++;
		return;
	}
	/* Until exec returns, the saved registers are the old program's. So its mappings stay. */
	if (change.kind == CHANGE_EXEC)
		return;
	/* perf makes up a fork for each task that is older than it, and then lists its mappings. */
	if (change.kind == CHANGE_FORK && kept->misc & PERF_RECORD_MISC_FORK_EXEC)
		return;
	if (change.kind == CHANGE_FORK && change.pid != change.parent_pid)
		perf_machine__fork(machine, &change);
	if (change.kind == CHANGE_MAP)
		change.object = perf_machine__object(machine, kept);
	spaces__apply(&machine->spaces, &change);
}

void perf_machine__advance(struct perf_machine *machine, u64 time)
{
	while (machine->applied < machine->changes.len &&
	       machine->changes.at[machine->applied].change.time <= time)
		perf_machine__apply(machine, &machine->changes.at[machine->applied++]);
}

struct perf_side perf_machine__side(const struct perf_machine *machine, u16 cpu_mode, u32 pid,
				    u64 time)
{
	struct perf_side side = { cpu_mode, .time = time };

	if (cpu_mode == PERF_RECORD_MISC_KERNEL && machine->kernel.changed <= time)
		side.version = machine->kernel_version;
	if (cpu_mode == PERF_RECORD_MISC_USER)
		side.space = spaces__find(&machine->spaces, pid, time);
	if (side.space && side.space->version_since <= time)
		side.version = side.space->version;
	return side;
}

frame_id perf_machine__find_frame(struct perf_machine *machine, const struct perf_side *side,
				  u64 address)
{
	if (side->cpu_mode == PERF_RECORD_MISC_KERNEL)
		return perf_kernel__frame(&machine->kernel, address, side->time);
	if (side->cpu_mode == PERF_RECORD_MISC_GUEST_KERNEL)
		return resolver__kernel_frame(
			&machine->resolver, (struct kernel_place){ .binary = GUEST_KERNEL_BINARY });
	return resolver__user_frame(&machine->resolver,
				    space__find(side->space, address, side->time), address,
				    side->time);
}
