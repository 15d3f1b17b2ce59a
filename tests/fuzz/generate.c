/* usage: generate [RECORDING...]. Writes ./recording/ and ./perf_data/, with those unpacked too. */
#include <zstd.h>

#include "../programs/perf_file.h"
#include "../support/invent.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/varint.h"
#include "formats/chunk.h"
#include "formats/input.h"
#include "formats/recorder.h"
#include "fuzz.h"
#include "profile/off_cpu.h"

#define BASE 0x400000
#define SAMPLES 8
#define RECORD_COMPRESSED 81
#define SEED_FILE OWNED(fclose) FILE *

static FILE *create(const char *folder, const char *name, const char *kind)
{
	OWNED(free) char *path = alloc__format("%s/%s-%s", folder, name, kind);

	return alloc__check(fopen(path, "w+e"));
}

static void unpack(const char *path)
{
	SEED_FILE out = create("recording", basename(path), "unpacked");
	size_t size, skipped = 0;
	OWNED(free) char *bytes = alloc__check(file__read(&size, "%s", path));
	struct intake in = intake__over(bytes, size);
	struct chunk chunk = { 0 };

	for (u32 segment = 0; chunk__read(&in, &chunk, &skipped); segment = chunk.segment) {
		u8 start[3 + 2 * VARINT_MAX_SIZE] = {
			chunk.kind, chunk.fields,
			(chunk.optional ? UNPACKED_OPTIONAL : 0) |
				(chunk.segment != segment ? UNPACKED_NEW_SEGMENT : 0)
		};
		u8 *end = varint__put(varint__put(start + 3, chunk.first_id), chunk.body.len);

		fwrite(start, 1, end - start, out);
		fwrite(chunk.body.at, 1, chunk.body.len, out);
	}
	vec__free(&chunk.body);
}

static void record(struct profile *profile, const char *name)
{
	OWNED(free) char *path = alloc__format("recording/%s", name);
	SEED_FILE out = alloc__check(fopen(path, "we"));
	struct recorder *recorder = recorder__new(out);

	profile->start = profile->start ?: SECOND;
	profile->duration = SECOND;
	profile__add_fact(profile, "hostname", "seed");
	recorder__append(recorder, profile);
	recorder__end(recorder);
	recorder__free(recorder);
	fflush(out);
	unpack(path);
}

static void record_perf_file(FILE *in, const char *name)
{
	struct input_options options = { view__all_wishes(&(struct view){ .time_quantum = 1 }),
					 .kallsyms = "root/kallsyms" };
	OWNED(free) char *path = alloc__format("/proc/self/fd/%d", fileno(in));
	CLEANUP(damage__free) struct damage damage = { 0 };
	PROFILE profile = profile__new();

	fflush(in);
	if (finder__new("root", &options.finder) || input__read(path, profile, &options, &damage))
		abort();
	finder__free(options.finder);
	record(profile, name);
}

static void put_compressed(const struct perf_file *file)
{
	struct perf_file inner = *file;
	OWNED(free) char *records = NULL;
	char packed[16 * KIB];
	size_t size;

	inner.out = open_memstream(&records, &size);
	inner.samples = SAMPLES;
	put_records(&inner);
	fclose(inner.out);

	long start = begin_record(file, RECORD_COMPRESSED, 0);
	/* At this level, what does not repeat stays as it is. */
	fwrite(packed, 1, ZSTD_compress(packed, sizeof(packed), records, size, -1), file->out);
	end_record(file, start);
}

static void write_perf_files(const struct perf_kind *kind)
{
	SEED_FILE plain = create("perf_data", kind->name, "file");
	SEED_FILE piped = create("perf_data", kind->name, "pipe");
	struct perf_file file = { plain,  kind, .samples = SAMPLES,
				  "/app", BASE, { BASE + 0x2d8, BASE + 0x310, BASE + 0x370 } };

	perf_file__write(&file);
	record_perf_file(plain, kind->name);

	file.out = piped;
	file.pipe = true;
	file.big_endian = (kind - perf_kinds) % 2;
	file.samples = 1;
	perf_file__write(&file);
	put_compressed(&file);
}

int main(int argc, char **argv)
{
	PROFILE machine = invent__machine();
	PROFILE waits =
		INVENT({ 3, "main > kernel!read > kernel!schedule", .event = OFF_CPU_EVENT },
		       { 2, "[incomplete] > app+0x10 > [unknown]" });

	record(machine, "machine");
	record(waits, "waits");
	array__for_each(kind, perf_kinds)
		write_perf_files(kind);
	for (int i = 1; i < argc; i++)
		unpack(argv[i]);
	return 0;
}
