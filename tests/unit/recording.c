/* Recordings read back as they were written, and damage costs samples but invents none. */
#include "formats/recording.h"

#include <zlib.h>

#include "../support/render.h"
#include "base/clock.h"
#include "formats/chunk.h"
#include "formats/input.h"
#include "formats/recorder.h"

#define DRAINS 5
#define HEADER_SIZE (RECORDING_MAGIC_SIZE + sizeof(u32))
#define CHUNK_HEADER_SIZE 36
#define EVERYTHING "--json -g -s pid,process,comm,cmdline,dso,symbol,cpu --show-cpu-utilization"

struct recording {
	char *bytes;
	size_t size;
	/* All that was written, and after each drain, the file's size and its samples. */
	struct profile *whole;
	size_t sizes[DRAINS];
	u64 samples[DRAINS];
};

static void recording__free(struct recording *recording)
{
	free(recording->bytes);
	profile__free(recording->whole);
}

static u64 samples_in(const struct profile *profile)
{
	u64 samples = 0;

	vec__for_each(row, &profile->rows)
		samples += row->count.samples;
	return samples;
}

/* After a drain the writer keeps its counts, forgets them, or starts a segment, in turn. */
static void recording__invent(struct recording *recording, u64 seed, size_t per_drain)
{
	FILE *out = open_memstream(&recording->bytes, &recording->size);
	struct recorder *recorder = recorder__new(out);
	PROFILE growing = profile__new();

	recording->whole = profile__new();
	for (size_t drain = 0; drain < DRAINS; drain++) {
		for (size_t i = 0; i < per_drain; i++) {
			u64 sample = (seed * DRAINS + drain) * per_drain + i;

			invent__add_random(growing, sample);
			invent__add_random(recording->whole, sample);
		}
		growing->start = growing->start ?: (1 + drain) * SECOND;
		growing->duration += SECOND;
		recording->whole->duration += SECOND;
		recorder__append(recorder, growing);
		recording->sizes[drain] = ftell(out);
		recording->samples[drain] = samples_in(recording->whole);

		if ((seed + drain) % 3 == 1) {
			profile__forget_counts(growing);
			recorder__counts_forgotten(recorder);
		} else if ((seed + drain) % 3 == 2) {
			profile__free(growing);
			growing = profile__new();
			recorder__new_segment(recorder);
		}
	}
	recorder__end(recorder);
	recorder__free(recorder);
	fclose(out);
}

/* From a copy of just that size, so that the sanitizer sees a read past the end. */
static struct error *read_start(const struct recording *recording, size_t size,
				struct profile *profile, struct damage *damage)
{
	OWNED(free) char *copy = memcpy(alloc__zeroed(size, 1), recording->bytes, size);
	struct intake in = intake__over(copy, size);

	return recording__read(&in, profile,
			       &(struct input_wishes){ .stacks = true, .time_step = 1 }, damage);
}

static void assert_sound(const struct profile *profile)
{
	json_auto_t *events = render__json(profile, "-g");

	for (size_t i = 0; i < json_array_size(events); i++) {
		const json_t *event = json_array_get(events, i);
		const json_t *ledger = json_object_get(event, "ledger");

		assert_int_equal(number_in(ledger, "recorded"), number_in(event, "samples"));
		assert_int_equal(number_in(ledger, "handler_runs"),
				 number_in(ledger, "recorded") +
					 number_in(json_object_get(ledger, "lost"), "damaged"));
	}
}

TEST(a_recording_round_trips)
{
	for (u64 seed = 0; seed < 20; seed++) {
		CLEANUP(recording__free) struct recording recording;
		PROFILE read = profile__new();
		struct damage damage = { 0 };

		recording__invent(&recording, seed, 60);
		assert_ok(read_start(&recording, recording.size, read, &damage));
		assert_false(damage.bytes || damage.chunks || damage.unfinished);
		assert_int_equal(read->start, SECOND);

		OWNED(free) char *expected = render__text(recording.whole, EVERYTHING);
		assert_text(render__text(read, EVERYTHING), expected);
	}
}

TEST(a_recording_cut_anywhere_keeps_its_whole_drains)
{
	CLEANUP(recording__free) struct recording recording;
	size_t drains = 0;

	recording__invent(&recording, 0, 3);
	for (size_t size = 1; size < recording.size; size++) {
		PROFILE read = profile__new();
		struct damage damage = { 0 };

		if (size < HEADER_SIZE) {
			assert_fails(read_start(&recording, size, read, &damage), "header");
			continue;
		}
		drains += drains < DRAINS && size == recording.sizes[drains];
		assert_ok(read_start(&recording, size, read, &damage));
		assert_true(damage.unfinished);
		assert_in_range(samples_in(read), drains ? recording.samples[drains - 1] : 0,
				recording.samples[MIN(drains, DRAINS - 1)]);
		assert_sound(read);
	}
	assert_int_equal(drains, DRAINS);
}

/* Each stack that has all its names is one of the whole profile's, with no more samples. */
static void assert_invents_nothing(const struct profile *read, const char *whole)
{
	OWNED(free) char *text = render__folded(read, "");

	for (char *rest = text, *line; *(line = strsep(&rest, "\n"));) {
		char *count = strrchr(line, ' ') + 1;
		OWNED(free) char *stack = alloc__format("\n%.*s", (int)(count - line), line);
		const char *found = strstr(whole, stack);

		if (strstr(line, UNKNOWN_NAME) || strstr(line, INCOMPLETE_NAME) ||
		    !strchr(line, ';'))
			continue;
		assert_non_null(found);
		assert_in_range(strtoull(count, NULL, 10), 1,
				strtoull(found + strlen(stack), NULL, 10));
	}
}

static u64 samples_told_of(const struct profile *profile)
{
	u64 samples = 0;

	vec__for_each(event, &profile->events)
		samples += event->ledger.counts[LEDGER_RECORDED] +
			   event->ledger.counts[LEDGER_DAMAGED];
	return samples;
}

TEST(with_any_byte_changed_every_sample_is_shown_or_said_to_be_lost)
{
	CLEANUP(recording__free) struct recording recording;
	u64 seed = 1;

	recording__invent(&recording, 0, 3);

	OWNED(free) char *folded = render__folded(recording.whole, "");
	OWNED(free) char *whole = alloc__format("\n%s", folded);
	for (size_t at = 0; at < recording.size; at++) {
		PROFILE read = profile__new();
		struct damage damage = { 0 };
		u8 flip = 1 + random_below(&seed, UINT8_MAX);

		recording.bytes[at] ^= flip;
		assert_true(recording__recognise(recording.bytes, recording.size));

		struct error *error = read_start(&recording, recording.size, read, &damage);
		recording.bytes[at] ^= flip;
		if (at >= RECORDING_MAGIC_SIZE && at < HEADER_SIZE) {
			assert_fails(error, "unless bytes 8 to 11 are damaged");
			continue;
		}
		assert_ok(error);
		assert_true(damage.bytes);
		assert_int_equal(damage.chunks + damage.unfinished, at >= HEADER_SIZE);
		assert_int_equal(samples_told_of(read), samples_in(recording.whole));
		assert_true(samples_in(read) > 0);
		assert_sound(read);
		assert_invents_nothing(read, whole);
	}
}

TEST(a_flat_report_is_the_same_without_the_stacks)
{
	for (u64 seed = 0; seed < 6; seed++) {
		CLEANUP(recording__free) struct recording recording;
		PROFILE read = profile__new();

		recording__invent(&recording, seed, 40);

		struct intake in = intake__over(recording.bytes, recording.size);
		assert_ok(recording__read(&in, read, &(struct input_wishes){ 0 },
					  &(struct damage){ 0 }));
		vec__for_each(row, &read->rows)
			assert_int_equal(read->stacks.at[row->stack].parent, STACK_NONE);

		json_auto_t *expected = render__json(recording.whole, "-s comm,cpu,dso,symbol");
		json_auto_t *found = render__json(read, "-s comm,cpu,dso,symbol");
		assert_true(json_equal(expected, found));
	}
}

/* A recording of one chunk, again and again, each time with the next ids. */
static struct error *read_repeated(struct chunk chunk, u32 count, u32 step, struct profile *profile)
{
	CLEANUP(recording__free) struct recording recording = { 0 };
	FILE *out = open_memstream(&recording.bytes, &recording.size);

	chunk__write_header(out);
	for (; count; count--, chunk.sequence += step, chunk.first_id += step)
		chunk__write(out, &chunk);
	fclose(out);
	return read_start(&recording, recording.size, profile, &(struct damage){ 0 });
}

#define BODY(...) .body = { (u8[]){ __VA_ARGS__ }, sizeof((u8[]){ __VA_ARGS__ }) }

TEST(the_ids_of_missing_chunks_take_no_room)
{
	PROFILE read = profile__new();

	assert_ok(read_repeated((struct chunk){ CHUNK_STRINGS, BODY('a', 0) }, 4, 1 << 30, read));
	assert_true(strings__has(&read->strings, "a"));
}

TEST(events_whose_names_are_lost_stay_apart)
{
	PROFILE read = profile__new();

	assert_ok(
		read_repeated((struct chunk){ CHUNK_EVENTS, .fields = 1, BODY(8, 9) }, 1, 1, read));
	assert_int_equal(read->events.len, 2);
}

TEST(rows_that_outlive_their_drain_keep_its_time)
{
	PROFILE read = profile__new();

	assert_ok(read_repeated(
		(struct chunk){ CHUNK_SLOTS, .fields = 2, BODY(0, 0, 50, 10, 60, 7) }, 1, 1, read));
	assert_int_equal(read->start, 50);
	assert_int_equal(read->duration, 17);
}

TEST(sums_that_would_not_be_exact_are_refused)
{
	const struct chunk half = { CHUNK_ROWS, .fields = 6,
				    BODY(0, 0, 0, 0, 0, 128, 128, 128, 128, 128, 128, 128, 8) };
	PROFILE two = profile__new();
	PROFILE three = profile__new();

	assert_ok(read_repeated(half, 2, 1, two));
	assert_int_equal(samples_in(two), PROFILE_MAX_SAMPLES);
	assert_fails(read_repeated(half, 3, 1, three), "more than 2^53 samples");
}

/* By the manual, since our own writer does not pack so tightly. */
TEST(chunks_that_inflate_too_far_are_refused)
{
	CLEANUP(recording__free) struct recording recording = { 0 };
	OWNED(free) u8 *zeroes = alloc__zeroed(CHUNK_MAX_SIZE, 1);
	FILE *out = open_memstream(&recording.bytes, &recording.size);
	PROFILE read = profile__new();
	u8 packed[32 * KIB];
	uLongf size = sizeof(packed);

	assert_int_equal(compress(packed, &size, zeroes, CHUNK_MAX_SIZE), Z_OK);
	chunk__write_header(out);
	for (u32 sequence = 0; sequence < 5; sequence++) {
		const u32 optional = 1 << 16;
		u32 header[9] = { 0x4b4843b5, CHUNK_KINDS | optional,
				  sequence,   0,
				  0,	      CHUNK_MAX_SIZE,
				  size,	      crc32(0, packed, size) };

		header[8] = crc32(0, (u8 *)header, 8 * sizeof(u32));
		fwrite(header, sizeof(header), 1, out);
		fwrite(packed, size, 1, out);
	}
	fclose(out);
	assert_fails(read_start(&recording, recording.size, read, &(struct damage){ 0 }),
		     "inflates to more than");
}

/* Were each body checked, this would take an hour. */
TEST(headers_without_their_bodies_are_passed_over_at_once)
{
	CLEANUP(recording__free) struct recording recording = { 0 };
	struct chunk chunk = { CHUNK_STRINGS };
	struct damage damage;
	PROFILE read = profile__new();

	for (u64 seed = 1; chunk.body.len < 8 * MIB;)
		vec__push(&chunk.body, random_below(&seed, 256));

	OWNED(free) char *header = WRITTEN(out, chunk__write(out, &chunk));
	FILE *out = open_memstream(&recording.bytes, &recording.size);
	chunk__write_header(out);
	for (size_t i = 0; i < MIB; i++)
		fwrite(header, CHUNK_HEADER_SIZE, 1, out);
	fclose(out);
	vec__free(&chunk.body);
	assert_ok(read_start(&recording, recording.size, read, &damage));
	assert_int_equal(damage.bytes, MIB * CHUNK_HEADER_SIZE);
}

/* Any process can put that in its command line. So few bytes are stored as they are. */
TEST(a_name_that_looks_like_a_header_damages_nothing)
{
	CLEANUP(recording__free) struct recording recording = { 0 };
	struct chunk chunk = { CHUNK_KINDS, .optional = true };
	OWNED(free) char *header = WRITTEN(out, chunk__write(out, &chunk));
	FILE *out = open_memstream(&recording.bytes, &recording.size);
	PROFILE read = profile__new();
	struct damage damage;

	chunk.body = (byte_vec){ (u8 *)header, CHUNK_HEADER_SIZE };
	chunk__write_header(out);
	chunk__write(out, &chunk);
	fclose(out);
	assert_non_null(memmem(recording.bytes, recording.size, header, CHUNK_HEADER_SIZE));
	assert_ok(read_start(&recording, recording.size, read, &damage));
	assert_int_equal(damage.bytes, 0);
}

TEST(a_later_version_is_refused)
{
	CLEANUP(recording__free) struct recording recording;
	PROFILE read = profile__new();
	struct damage damage;

	recording__invent(&recording, 0, 1);
	recording.bytes[RECORDING_MAGIC_SIZE] = RECORDING_VERSION + 1;
	assert_fails(read_start(&recording, recording.size, read, &damage), "upgrade bpfprof");
}

/* The file holds invent__machine's samples. It stands for users' files: never write it again. */
TEST(version_1_still_opens)
{
	PROFILE read = profile__new();
	struct damage damage = { 0 };

	assert_ok(input__read("tests/data/version-1.data", read, &(struct input_options){ 0 },
			      &damage));
	assert_false(damage.bytes || damage.chunks || damage.unfinished);
	assert_int_equal(read->duration, 2 * SECOND);
	assert_sound(read);
	assert_rows(read, "-n --show-total-period -s process,pid,cmdline,cpu,dso,sym -g folded",
		    "40.00%|40|400|10:web|10:web|web --port 80|000|app|[.] parse\n"
		    "40.00% parse;serve;main\n"
		    "20.00%|20|200|10:web|11:worker|web --port 80|001|libc.so|[.] memcpy\n"
		    "20.00% memcpy;serve;main\n"
		    "15.00%|15|150|20:web|20:web|web --check|001|app|[.] parse\n"
		    "15.00% parse;load;main\n"
		    "13.00%|13|130|30:db|30:db|db|003|libc.so|[.] memcpy\n"
		    "13.00% memcpy;query;start\n"
		    "12.00%|12|120|30:db|30:db|db|000|[kernel.kallsyms]|[k] copy\n"
		    "12.00% copy;sys_read;query;start\n");
}

RUN_TESTS(cmocka_unit_test(a_recording_round_trips),
	  cmocka_unit_test(a_flat_report_is_the_same_without_the_stacks),
	  cmocka_unit_test(a_recording_cut_anywhere_keeps_its_whole_drains),
	  cmocka_unit_test(with_any_byte_changed_every_sample_is_shown_or_said_to_be_lost),
	  cmocka_unit_test(the_ids_of_missing_chunks_take_no_room),
	  cmocka_unit_test(events_whose_names_are_lost_stay_apart),
	  cmocka_unit_test(rows_that_outlive_their_drain_keep_its_time),
	  cmocka_unit_test(sums_that_would_not_be_exact_are_refused),
	  cmocka_unit_test(chunks_that_inflate_too_far_are_refused),
	  cmocka_unit_test(headers_without_their_bodies_are_passed_over_at_once),

	  cmocka_unit_test(a_name_that_looks_like_a_header_damages_nothing),
	  cmocka_unit_test(a_later_version_is_refused), cmocka_unit_test(version_1_still_opens))
