/* Writes perf.data files with what few machines can record. Their samples are always the same. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define PERF_FILE_SAMPLES 600
#define PERF_FILE_FUNCTIONS 3
#define PERF_FILE_KERNEL 0xffffffff81000000
#define PERF_FILE_PID 4242
#define PERF_FILE_FIELDS (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD)

static const struct perf_kind {
	const char *name;
	uint64_t fields, branch_type;
	bool guests;
} perf_kinds[] = {
	{ "transaction", PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_TRANSACTION },
	{ "weight-struct", PERF_SAMPLE_WEIGHT_STRUCT },
	{ "branches", PERF_SAMPLE_BRANCH_STACK, PERF_SAMPLE_BRANCH_ANY },
	{ "indexed-branches", PERF_SAMPLE_BRANCH_STACK,
	  PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_HW_INDEX },
	{ "call-stack", PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK,
	  PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK },
	{ "chains", PERF_SAMPLE_CALLCHAIN },
	{ "guests", .guests = true },
};

struct perf_file {
	/* It must be able to seek. */
	FILE *out;
	const struct perf_kind *kind;
	bool big_endian, pipe;
	uint32_t samples;
	/* The program, where its first byte is mapped, and an address in some of its functions. */
	const char *path;
	uint64_t base, functions[PERF_FILE_FUNCTIONS];
};

static void put(const struct perf_file *file, uint64_t value, int size)
{
	for (int i = 0; i < size; i++)
		fputc((uint8_t)(value >> 8 * (file->big_endian ? size - 1 - i : i)), file->out);
}

static void put_words(const struct perf_file *file, const uint64_t *words, size_t size)
{
	for (size_t i = 0; i < size / sizeof(*words); i++)
		put(file, words[i], 8);
}

#define PUT_WORDS(file, ...) \
	put_words(file, (uint64_t[]){ __VA_ARGS__ }, sizeof((uint64_t[]){ __VA_ARGS__ }))

/* A word of one-bit fields, the first of which is bit zero of `bits`. */
static void put_flags(const struct perf_file *file, uint64_t bits)
{
	uint64_t word = 0;

	for (int i = 0; i < 64; i++)
		word |= (bits >> i & 1) << (file->big_endian ? 63 - i : i);
	put(file, word, 8);
}

static void put_text(const struct perf_file *file, const char *text)
{
	fputs(text, file->out);
	put(file, 0, 8 - strlen(text) % 8);
}

static void put_task(const struct perf_file *file, uint32_t pid)
{
	put(file, pid, 4);
	put(file, pid, 4);
}

/* Writes how far the file has come since `start` into the field at `at`. */
static void put_size_since(const struct perf_file *file, long start, long at, int size)
{
	long end = ftell(file->out);

	fseek(file->out, at, SEEK_SET);
	put(file, end - start, size);
	fseek(file->out, end, SEEK_SET);
}

static long begin_record(const struct perf_file *file, uint32_t type, uint16_t misc)
{
	put(file, type, 4);
	put(file, misc, 2);
	put(file, 0, 2);
	return ftell(file->out) - 8;
}

static void end_record(const struct perf_file *file, long start)
{
	put_size_since(file, start, start + 6, 2);
}

static void put_attr(const struct perf_file *file)
{
	const uint64_t sample_id_all = 1 << 18, exclude_guest = 1 << 20;

	put(file, PERF_TYPE_HARDWARE, 4);
	put(file, PERF_ATTR_SIZE_VER5, 4);
	PUT_WORDS(file, PERF_COUNT_HW_CPU_CYCLES, 1000, PERF_FILE_FIELDS | file->kind->fields, 0);
	put_flags(file, sample_id_all | (file->kind->guests ? 0 : exclude_guest));
	PUT_WORDS(file, 0, 0, 0, file->kind->branch_type, 0, 0, 0, 0);
}

static void put_mapping(const struct perf_file *file, bool kernel)
{
	long start = begin_record(file, PERF_RECORD_MMAP,
				  kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER);

	put_task(file, kernel ? UINT32_MAX : PERF_FILE_PID);
	PUT_WORDS(file, kernel ? PERF_FILE_KERNEL : file->base, 1 << 24,
		  kernel ? PERF_FILE_KERNEL : 0);
	put_text(file, kernel ? "[kernel.kallsyms]_text" : file->path);
	PUT_WORDS(file, 0, 0);
	end_record(file, start);
}

static uint64_t function_at(const struct perf_file *file, uint32_t number)
{
	return file->functions[number % PERF_FILE_FUNCTIONS];
}

/* Between them, the samples have every set of the four flags. */
static void put_branches(const struct perf_file *file, uint32_t number)
{
	uint32_t count = 1 + number % 4;

	put(file, count, 8);
	if (file->kind->branch_type & PERF_SAMPLE_BRANCH_HW_INDEX)
		put(file, number % 32, 8);
	for (uint32_t i = 0; i < count; i++) {
		/* As in a call stack, each leads to where the one before it comes from. */
		PUT_WORDS(file, function_at(file, number + i + 1), function_at(file, number + i));
		put_flags(file, (number / 7 + i) % 16);
	}
}

static uint16_t mode_of_sample(const struct perf_file *file, uint32_t number)
{
	if (file->kind->guests && number % 7 < 3)
		return number % 7 ? PERF_RECORD_MISC_GUEST_USER : PERF_RECORD_MISC_GUEST_KERNEL;
	return number % 5 ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL;
}

static void put_sample(const struct perf_file *file, uint32_t number)
{
	uint16_t mode = mode_of_sample(file, number);
	bool kernel = mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_GUEST_KERNEL;
	uint64_t fields = file->kind->fields, user = function_at(file, number);
	uint64_t ip = kernel ? PERF_FILE_KERNEL + 0x1010 + number % 2 * 0x1000 : user;
	long start = begin_record(file, PERF_RECORD_SAMPLE, mode);

	put(file, ip, 8);
	put_task(file, PERF_FILE_PID);
	PUT_WORDS(file, 1000000000 + number * 1000000ULL, 1000 + number % 11);
	if (fields & PERF_SAMPLE_CALLCHAIN) {
		put(file, kernel ? 5 : 3, 8);
		if (kernel)
			PUT_WORDS(file, PERF_CONTEXT_KERNEL, ip);
		PUT_WORDS(file, PERF_CONTEXT_USER, user, function_at(file, number / 3));
	}
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		put_branches(file, number);
	/* The struct's first member is the weight, and other latencies follow. */
	if (fields & PERF_SAMPLE_WEIGHT_TYPE)
		put(file, number % 9 * 50 | (fields & PERF_SAMPLE_WEIGHT ? 0 : 0x70009ULL << 32),
		    8);
	if (fields & PERF_SAMPLE_DATA_SRC)
		put(file, 0x5080021, 8);
	/* Every set of the eight flags, and then the same with abort codes. */
	if (fields & PERF_SAMPLE_TRANSACTION)
		put(file, number % 256 | (uint64_t)(number / 256 * 0x7f) << 32, 8);
	end_record(file, start);
}

static void put_records(const struct perf_file *file)
{
	put_mapping(file, true);

	long start = begin_record(file, PERF_RECORD_COMM, PERF_RECORD_MISC_USER);
	put_task(file, PERF_FILE_PID);
	put_text(file, "worker");
	PUT_WORDS(file, 0, 0);
	end_record(file, start);

	put_mapping(file, false);
	for (uint32_t number = 0; number < file->samples; number++)
		put_sample(file, number);
}

static void perf_file__write(const struct perf_file *file)
{
	const uint64_t magic = 0x32454c4946524550, header = 104, event = PERF_ATTR_SIZE_VER5 + 16;
	const uint32_t attr_record = 64;

	if (file->pipe) {
		PUT_WORDS(file, magic, 16);

		long start = begin_record(file, attr_record, 0);
		put_attr(file);
		end_record(file, start);
		put_records(file);
		return;
	}
	PUT_WORDS(file, magic, header, event, header, event, header + event, 0, 0, 0, 0, 0, 0, 0);
	put_attr(file);
	PUT_WORDS(file, 0, 0);
	put_records(file);
	put_size_since(file, header + event, 48, 8);
}
