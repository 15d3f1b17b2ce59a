/*
 * The machine that a perf.data file is of: who ran, and what each address meant at the time.
 *
 * A file's records are out of order across CPUs. But address spaces remember their past, so only
 * the changes are sorted, and the samples are taken as they lie.
 */
#pragma once

#include "formats/perf/kernel.h"
#include "formats/perf/tasks.h"

#define PERF_CACHE_BITS 16

struct perf_change {
	/* Its text is the profile's. */
	struct change change;
	string_id build_id;
	u32 number;
	u16 misc;
};

struct perf_object {
	KEY(string_id path; string_id build_id; struct file_id file;)
	struct object *object;
};

/* The first file that was mapped from a path of a device, and whether another followed. */
struct perf_path {
	KEY(u64 path; u64 device;)
	struct file_id file;
	bool was_reused;
};

struct perf_process {
	KEY(u32 pid;)
	/* Since 1970; zero if it is older than the file. */
	u64 born;
	/* Its anonymous code, and see jit__advice_for; or NULL. */
	struct object *jit;
	const char *advice;
};

struct cached_frame {
	u64 address;
	/* Of the space, or of the kernel, that the address is in. */
	u32 version;
	frame_id frame;
};

/* Set the first four, and leave the rest zero. */
struct perf_machine {
	const struct perf_header *header;
	const struct input_options *options;
	/* When the file was written, since 1970, and by whom. */
	u64 written;
	uid_t owner;

	VEC(struct perf_change) changes;
	/* The times of the first that has one, and of the last. */
	u64 first_change, last_change;
	TABLE(struct perf_path) paths;
	/* How many of the changes have been applied. */
	size_t applied;
	struct perf_tasks tasks;
	struct spaces spaces;
	TABLE(struct perf_object) objects;
	TABLE(struct perf_process) processes;
	struct perf_kernel kernel;
	u32 kernel_version;
	struct resolver resolver;
	struct cached_frame *cache;
};

void perf_machine__free(struct perf_machine *machine);

/* All changes come first, in any order; then perf_machine__start; then the samples. */
void perf_machine__note(struct perf_machine *machine, const struct perf_record *record);
void perf_machine__start(struct perf_machine *machine);

/* Where one side of a sample looks its addresses up. */
struct perf_side {
	/* PERF_RECORD_MISC_KERNEL and the like. */
	u16 cpu_mode;
	const struct space *space;
	u64 time;
	/* Zero if frames are not to be cached: the sample is from before the latest change. */
	u32 version;
};

/* Applies the changes up to that time, which ends the life of every perf_side. */
void perf_machine__advance(struct perf_machine *machine, u64 time);
struct perf_side perf_machine__side(const struct perf_machine *machine, u16 cpu_mode, u32 pid,
				    u64 time);

frame_id perf_machine__find_frame(struct perf_machine *machine, const struct perf_side *side,
				  u64 address);

static inline frame_id perf_machine__frame(struct perf_machine *machine,
					   const struct perf_side *side, u64 address)
{
	struct cached_frame *cached =
		&machine->cache[(address + ((u64)side->version << 24)) * 0x9e3779b97f4a7c15 >>
				(64 - PERF_CACHE_BITS)];

	if (__builtin_expect(cached->address != address || cached->version != side->version ||
				     !side->version,
			     0))
		*cached = (struct cached_frame){ address, side->version,
						 perf_machine__find_frame(machine, side, address) };
	return cached->frame;
}
