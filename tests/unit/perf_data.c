/* A perf.data file that is cut or damaged gives what it holds, or says where it goes wrong. */
#include "formats/perf/perf_data.h"

#include <sys/stat.h>
#include <unistd.h>

#include "../programs/perf_file.h"
#include "../support/render.h"
#include "base/file.h"

#define SAMPLES 12
#define BASE 0x400000
#define FILE_HEADERS 232
#define FILE_TEMPORARY OWNED(fclose) FILE *

static FILE *generate(const struct perf_kind *kind, bool big_endian, bool pipe, u32 samples)
{
	FILE *out = tmpfile();

	perf_file__write(&(struct perf_file){ out,
					      kind,
					      big_endian,
					      pipe,
					      samples,
					      "/absent/app",
					      BASE,
					      { BASE + 0x10, BASE + 0x20, BASE + 0x30 } });
	assert_int_equal(fflush(out), 0);
	return out;
}

static struct error *read_file(FILE *file, struct profile *profile, struct damage *damage)
{
	struct input_options options = { view__all_wishes(&(struct view){ .time_quantum = 1 }),
					 .kallsyms = "/dev/null" };

	assert_ok(finder__new(NULL, &options.finder));

	struct error *error = perf_data__read(fileno(file), profile, &options, damage);
	finder__free(options.finder);
	return error;
}

static u64 samples_in(const struct profile *profile)
{
	return profile->events.at[EVENT_FIRST].ledger.counts[LEDGER_RECORDED];
}

static size_t size_of(FILE *file)
{
	struct stat status;

	assert_int_equal(fstat(fileno(file), &status), 0);
	return status.st_size;
}

static size_t size_with(const struct perf_kind *kind, bool pipe, u32 samples)
{
	FILE_TEMPORARY file = generate(kind, false, pipe, samples);

	return size_of(file);
}

static void cut_everywhere(const struct perf_kind *kind, bool pipe)
{
	FILE_TEMPORARY file = generate(kind, false, pipe, SAMPLES);
	size_t ends[SAMPLES + 1], whole = SAMPLES;

	for (u32 i = 0; i <= SAMPLES; i++)
		ends[i] = size_with(kind, pipe, i);
	for (size_t size = ends[SAMPLES]; size--;) {
		PROFILE profile = profile__new();
		struct damage damage = { 0 };

		assert_int_equal(ftruncate(fileno(file), size), 0);
		whole -= whole && size < ends[whole];

		OWNED(error__free) struct error *error = read_file(file, profile, &damage);
		if (error) {
			assert_in_range(size, 0, FILE_HEADERS - 1);
			continue;
		}
		assert_int_equal(samples_in(profile), whole);
		/* A pipe has no length, so nothing tells of a cut between two records. */
		if (!pipe || size > ends[0])
			assert_int_equal(damage.unfinished, !pipe || size != ends[whole]);
	}
}

TEST(a_file_cut_at_any_byte_has_its_whole_samples)
{
	cut_everywhere(&perf_kinds[0], false);
	cut_everywhere(&perf_kinds[4], true);
}

TEST(zeroes_end_a_file_that_was_never_finished)
{
	FILE_TEMPORARY file = generate(&perf_kinds[0], false, false, SAMPLES);
	PROFILE profile = profile__new();
	struct damage damage = { 0 };

	assert_int_equal(ftruncate(fileno(file), size_of(file) + 4096), 0);
	assert_int_equal(pwrite(fileno(file), &(u64){ 0 }, sizeof(u64), 48), sizeof(u64));
	assert_ok(read_file(file, profile, &damage));
	assert_true(damage.unfinished);
	assert_int_equal(samples_in(profile), SAMPLES);
}

static void assert_refused(size_t at, u16 value, const char *words)
{
	FILE_TEMPORARY file = generate(&perf_kinds[0], false, false, SAMPLES);
	PROFILE profile = profile__new();
	struct damage damage = { 0 };

	assert_int_equal(pwrite(fileno(file), &value, sizeof(value), at), sizeof(value));
	assert_fails(read_file(file, profile, &damage), words);
}

TEST(what_cannot_be_read_has_an_offset_and_a_cause)
{
	assert_refused(8, 24, "at byte 8, 24 is not the size of a header");
	assert_refused(16, 7, "at byte 16, 7 is not the size of an event");
	assert_refused(40, 60000, "at byte 40, it says that its records start at byte 60000");
	assert_refused(108, 4000, "at byte 104, an event has the impossible size 4000");
	assert_refused(FILE_HEADERS + 6, 4, "at byte 232, a record is smaller than its own header");
	/* The top of the first sample's period. */
	assert_refused(424 + 38, 0x8000, "at byte 424, the periods add up to more than 2^63");
	/* The samples now claim to have raw data too. */
	assert_refused(128,
		       PERF_FILE_FIELDS | PERF_SAMPLE_RAW | PERF_SAMPLE_CALLCHAIN |
			       PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC,
		       "at byte 424, a sample is too short for the fields of its event");
}

TEST(seeded_damage_is_refused_or_reported)
{
	size_t refused = 0, rounds = 3000;

	for (u64 round = 0; round < rounds; round++) {
		const struct perf_kind *kind = &perf_kinds[round % ARRAY_SIZE(perf_kinds)];
		FILE_TEMPORARY file = generate(kind, round & 1, round & 2, SAMPLES);
		PROFILE profile = profile__new();
		struct damage damage = { 0 };
		u64 seed = XXH3_64bits(&round, sizeof(round));

		for (u32 count = 1 + random_below(&seed, 6); count; count--) {
			u64 bytes = random_below(&seed, 3) ? random_below(&seed, 256) : UINT64_MAX;
			size_t at = random_below(&seed, size_of(file) - sizeof(bytes));

			assert_true(pwrite(fileno(file), &bytes, 1 << random_below(&seed, 4), at) >
				    0);
		}

		OWNED(error__free) struct error *error = read_file(file, profile, &damage);
		refused += error != NULL;
		if (error)
			continue;
		assert_in_range(samples_in(profile), 0, 2 * SAMPLES);
		free(render__text(profile, "-g --children -s pid,sym,srcline,weight"));
	}
	assert_in_range(refused, 1, rounds - 1);
}

TEST(samples_that_another_thread_counts_all_reach_their_rows)
{
	enum {
		MANY = 50000
	};
	FILE_TEMPORARY file = generate(&perf_kinds[0], false, false, MANY);
	CLEANUP(damage__free) struct damage damage = { 0 };
	PROFILE profile = profile__new();
	u64 in_rows = 0;

	assert_ok(read_file(file, profile, &damage));
	vec__for_each(row, &profile->rows)
		in_rows += row->count.samples;
	assert_int_equal(in_rows, MANY);
	assert_int_equal(samples_in(profile), MANY);
}

RUN_TESTS(cmocka_unit_test(samples_that_another_thread_counts_all_reach_their_rows),
	  cmocka_unit_test(a_file_cut_at_any_byte_has_its_whole_samples),
	  cmocka_unit_test(zeroes_end_a_file_that_was_never_finished),
	  cmocka_unit_test(what_cannot_be_read_has_an_offset_and_a_cause),
	  cmocka_unit_test(seeded_damage_is_refused_or_reported))
