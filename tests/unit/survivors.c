/* Decay, and the rebuilding that keeps `top` flat. */
#include "profile/survivors.h"

#include "../support/render.h"

#define SEEDS 25
#define ALL_KEYS \
	"-n --children -g -s process,pid,comm,cmdline,cpu,dso,symbol,srcline,inlined,time,trace"

static u64 samples_in(const struct profile *profile, const char *leaf)
{
	u64 samples = 0;

	vec__for_each(row, &profile->rows) {
		symbol_id symbol = profile->frames.at[profile->stacks.at[row->stack].frame].symbol;

		if (!leaf || !strcmp(profile__symbol_name(profile, symbol), leaf))
			samples += row->count.samples;
	}
	return samples;
}

/* Gives frames lines and inlined functions, and rows times and details. */
static void embellish(struct profile *profile, u64 seed)
{
	for (frame_id id = FRAME_INCOMPLETE + 1, end = profile->frames.len; id < end; id++) {
		const struct frame frame = profile->frames.at[id];

		profile__set_line(profile, id, profile__string(profile, "/src/outer.c"), id);
		for (u32 level = 1, levels = random_below(&seed, 3); level <= levels; level++) {
			frame_id inner =
				profile__inlined_frame(profile, frame.binary, frame.offset, level);
			string_id name = profile__string(profile, level == 1 ? "one" : "two");

			profile->frames.at[inner].symbol = profile__symbol(
				profile, frame.binary, name, SYMBOL_INLINED_START, false);
			profile__set_line(profile, inner, profile__string(profile, "/src/inner.h"),
					  level);
		}
	}
	for (size_t i = 0, end = profile->rows.len; i < end; i += 3) {
		struct row row = profile->rows.at[i];
		string_id trace = profile__string(profile, i % 2 ? "fd=1" : "fd=2");

		row.slot = table__intern(&profile->slots,
					 { .start = random_below(&seed, 4) * 1000000000ULL, 1 });
		row.detail = table__intern(&profile->details, { .trace = trace });
		profile__add_row(profile, row);
	}
}

TEST(survivors_give_the_same_report)
{
	for (u64 seed = 0; seed < SEEDS; seed++) {
		PROFILE profile = invent__random(seed * 100, 100);
		u64 dice = seed;

		embellish(profile, seed);
		profile__decay(profile, 1, 2, &dice);

		PROFILE survivors = profile__survivors(profile);
		OWNED(free) char *expected = render__text(profile, ALL_KEYS);
		assert_non_null(strstr(expected, "inner.h:"));
		assert_text(render__text(survivors, ALL_KEYS), expected);
	}
}

TEST(totals_decay_exactly)
{
	for (u64 seed = 0; seed < SEEDS; seed++) {
		PROFILE profile = invent__random(seed * 100, 100);
		u64 before = samples_in(profile, NULL), dice = seed;

		profile__decay(profile, 7, 8, &dice);
		assert_in_range(samples_in(profile, NULL), before * 7 / 8, before * 7 / 8 + 1);
	}
}

TEST(many_light_rows_decay_like_one_heavy_row)
{
	PROFILE profile = INVENT({ 4000, "main > heavy" });
	u64 dice = 1;

	for (int i = 0; i < 4000; i++) {
		OWNED(free) char *stack = alloc__format("main > caller%d > light", i);

		invent__add(profile, &(struct sample){ 1, stack });
	}
	for (int i = 0; i < 5; i++)
		profile__decay(profile, 7, 8, &dice);
	assert_in_range(samples_in(profile, "heavy"), 2047, 2057);
	assert_in_range(samples_in(profile, "light"), 2047, 2057);
	vec__for_each(row, &profile->rows)
		assert_int_equal(row->count.period, 10 * row->count.samples);
}

TEST(ever_new_programs_leave_nothing_behind)
{
	PROFILE profile = profile__new();
	u64 dice = 1;

	for (u32 round = 0; round < 2000; round++) {
		OWNED(free) char *name = alloc__format("job%u", round);
		OWNED(free) char *stack = alloc__format("%s!main > %s!%s", name, name, name);

		invent__add(profile, &(struct sample){ 2, stack, name, .pid = round + 1 });
		profile__decay(profile, 7, 8, &dice);

		PROFILE old = profile;
		profile = profile__survivors(old);
	}
	assert_in_range(profile->rows.len, 1, 20);
	assert_in_range(profile->strings.texts.len + profile->binaries.len + profile->symbols.len +
				profile->frames.len + profile->stacks.len + profile->threads.len +
				profile->processes.len + profile->contexts.len,
			1, 300);
}

RUN_TESTS(cmocka_unit_test(survivors_give_the_same_report), cmocka_unit_test(totals_decay_exactly),
	  cmocka_unit_test(many_light_rows_decay_like_one_heavy_row),
	  cmocka_unit_test(ever_new_programs_leave_nothing_behind))
