/* The statistics of diff, on seeded profiles of a program whose costs are known. */
#include <math.h>

#include "../support/invent.h"
#include "../support/test.h"
#include "base/clock.h"
#include "profile/diff.h"

#define INSTRUCTIONS 3

/* Function N is called fN, and costs 1/N of what the first does. */
struct scene {
	u32 functions;
	/* Of the first function, at the old side's rate. */
	double samples;
	/* By side. The rate is a multiple of the usual one. Zero means one. */
	u32 runs[2];
	double rate[2], seconds[2];
	/* On the new side, this function's cost is multiplied by `factor`; all are, if it is zero.
	 */
	u32 changed;
	double factor;
	/* The deviation of the logarithm of speed: of a run, and of each function within it. */
	double run_noise, function_noise;
	/* Periods are drawn from an exponential distribution. */
	bool uneven;
	bool children, hierarchy;
};

/* Of so many pairs: those in which the changed function, another one, and the total are marked. */
struct outcome {
	u32 found, strays, totals, any;
};

static double uniform(u64 *seed)
{
	return (random_below(seed, 1 << 30) + 0.5) / (1 << 30);
}

static double normal(u64 *seed)
{
	double radius = sqrt(-2 * log(uniform(seed)));

	return radius * cos(2 * M_PI * uniform(seed));
}

static struct count draw(u64 *seed, double due, double period, bool uneven)
{
	struct count count = { 0 };

	if (due > 100 && !uneven) {
		count.samples = lround(due + sqrt(due) * normal(seed));
		count.period = lround(count.samples * period);
		return count;
	}
	while ((due += log(uniform(seed))) > 0)
		count__add(&count,
			   (struct count){ 1, 1 + period * (uneven ? -log(uniform(seed)) : 1) });
	return count;
}

static struct profile *invent_run(const struct scene *scene, u32 side, u64 *seed)
{
	struct profile *profile = profile__new();
	double rate = scene->rate[side] ?: 1, seconds = scene->seconds[side] ?: 1;
	double slowness = exp(scene->run_noise * normal(seed));

	profile->whole_run = scene->seconds[side] == 0;
	profile->duration = seconds * SECOND;
	profile__event(profile, "cpu-clock");
	for (u32 function = 1; function <= scene->functions; function++) {
		double due = scene->samples / function * rate * seconds * slowness *
			     exp(scene->function_noise * normal(seed));
		u32 instructions = scene->uneven ? INSTRUCTIONS : 1;

		if (side && scene->factor > 0 && (scene->changed ?: function) == function)
			due *= scene->factor;
		for (u32 i = 0; i < instructions; i++) {
			struct count count =
				draw(seed, due / instructions, MILLISECOND / rate, scene->uneven);
			OWNED(free) char *stack = alloc__format("main > f%u@%u", function, i);

			if (count.samples)
				invent__add(profile, &(struct sample){ count.samples, stack,
								       .period = count.period });
		}
	}
	return profile;
}

static void try_pair(const struct scene *scene, u64 seed, struct outcome *outcome)
{
	struct view view = { .children = scene->children, .hierarchy = scene->hierarchy };
	OWNED(free) char *changed = alloc__format("f%u", scene->changed);
	CLEANUP(runs__free) run_vec runs = { 0 };
	const event_id events[16] = { EVENT_FIRST };
	bool found = false, stray = false;

	seed = XXH3_64bits(&seed, sizeof(seed));
	assert_ok(sort_order__add(&view.order, "dso,symbol"));
	for (u32 side = 0; side < 2; side++) {
		for (u32 i = 0; i < (scene->runs[side] ?: 1); i++)
			vec__push(&runs,
				  { .profile = invent_run(scene, side, &seed), .side = side });
	}

	OWNED(diff__free)
	struct diff *diff = diff__new(&runs, events, &view, (struct diff_choice){ 0 });
	vec__for_each(id, &diff->lines) {
		const char *name = diff__text(diff, *id, diff->rows.at[*id].level);

		*(strcmp(name, changed) ? &stray : &found) |= diff__cell(diff, *id, 1)->significant;
	}

	bool total = diff__cell(diff, DIFF_TOTAL, 1)->significant;
	outcome->found += found;
	outcome->strays += stray;
	outcome->totals += total;
	outcome->any += found || stray || total;
}

static struct outcome try_pairs(u32 pairs, struct scene scene)
{
	struct outcome outcome = { 0 };

	for (u32 seed = 0; seed < pairs; seed++)
		try_pair(&scene, seed, &outcome);
	return outcome;
}
#define TRY_PAIRS(pairs, ...) try_pairs(pairs, (struct scene){ __VA_ARGS__ })

/* At most one unchanged pair in a hundred has a mark. */
#define assert_quiet(...) assert_in_range(TRY_PAIRS(400, __VA_ARGS__).any, 0, 4)

/* Of 200 pairs, the change is found in `least`, and something else is marked in at most two. */
#define assert_found(least, ...)                                      \
	do {                                                          \
		struct outcome outcome = TRY_PAIRS(200, __VA_ARGS__); \
		assert_in_range(outcome.found, least, 200);           \
		assert_in_range(outcome.strays, 0, 2);                \
	} while (0)

TEST(unchanged_pairs_are_quiet_at_any_size)
{
	assert_quiet(1, 1000);
	assert_quiet(5, 8);
	assert_quiet(20, 1000);
	assert_quiet(20, 1e6);
	assert_quiet(300, 200);
	assert_quiet(20, 1000, .children = true, .hierarchy = true);
}

TEST(neither_rate_nor_length_is_a_change)
{
	assert_quiet(20, 1000, .rate = { 1, 10 });
	assert_quiet(20, 100, .rate = { 40, 0.1 });
	assert_quiet(20, 300, .seconds = { 1, 30 });
	assert_quiet(20, 100, .rate = { 0.5, 4 }, .seconds = { 10, 2 });
}

TEST(uneven_periods_are_more_noise)
{
	assert_quiet(30, 200, .uneven = true);
	assert_quiet(30, 100, .rate = { 1, 5 }, .uneven = true);
}

TEST(the_spread_of_runs_is_noise)
{
	/* One run a side cannot know of it. */
	assert_in_range(TRY_PAIRS(100, 10, 1000, .run_noise = 0.2).any, 50, 100);

	assert_quiet(10, 1000, .runs = { 3, 3 });
	assert_quiet(10, 1000, .runs = { 2, 2 }, .run_noise = 0.02);
	assert_quiet(10, 1000, .runs = { 2, 2 }, .run_noise = 0.05);
	assert_quiet(10, 1000, .runs = { 2, 2 }, .run_noise = 0.2);
	assert_quiet(10, 1000, .runs = { 3, 3 }, .run_noise = 0.02);
	assert_quiet(10, 1000, .runs = { 3, 3 }, .run_noise = 0.05);
	assert_quiet(10, 1000, .runs = { 3, 3 }, .run_noise = 0.2);
	assert_quiet(10, 1000, .runs = { 3, 3 }, .function_noise = 0.05);
	assert_quiet(10, 1000, .runs = { 3, 3 }, .function_noise = 0.2);
	assert_quiet(10, 1000, .runs = { 5, 1 }, .run_noise = 0.2);
	assert_quiet(10, 1000, .runs = { 5, 5 }, .run_noise = 0.05);
	assert_quiet(10, 1000, .runs = { 5, 5 }, .run_noise = 0.2, .function_noise = 0.05);
}

TEST(a_function_twice_as_fast_is_marked_alone)
{
	assert_found(200, 20, 1000, .changed = 1, .factor = 0.5);
	assert_found(200, 2, 1000, .changed = 1, .factor = 0.5);
	assert_found(198, 200, 1000, .changed = 3, .factor = 0.5);
	assert_found(200, 20, 1000, .rate = { 1, 10 }, .changed = 2, .factor = 0.5);
	assert_found(200, 20, 1000, .seconds = { 5, 1 }, .changed = 2, .factor = 0.5);
	assert_found(195, 30, 500, .uneven = true, .changed = 1, .factor = 0.5);
}

TEST(runs_that_agree_show_a_change)
{
	assert_found(180, 10, 1000, .runs = { 2, 2 }, .changed = 2, .factor = 2);
	assert_found(195, 10, 1000, .runs = { 3, 3 }, .changed = 2, .factor = 0.5);
	assert_found(195, 10, 1000, .runs = { 5, 1 }, .changed = 2, .factor = 2);
}

TEST(a_doubling_shows_through_a_wandering_speed)
{
	assert_found(200, 10, 1000, .runs = { 3, 3 }, .run_noise = 0.05, .changed = 1, .factor = 2);
	assert_found(150, 10, 1000, .runs = { 3, 3 }, .run_noise = 0.2, .changed = 1, .factor = 2);
	assert_found(190, 10, 1000, .runs = { 5, 5 }, .run_noise = 0.2, .changed = 1, .factor = 2);
	assert_found(190, 2, 1000, .runs = { 5, 5 }, .run_noise = 0.2, .changed = 1, .factor = 0.5);
}

TEST(all_being_slower_is_a_change)
{
	assert_int_equal(TRY_PAIRS(50, 20, 1000, .factor = 1.2).totals, 50);
	assert_int_equal(
		TRY_PAIRS(50, 20, 1000, .runs = { 5, 5 }, .run_noise = 0.05, .factor = 1.5).totals,
		50);
}

RUN_TESTS(cmocka_unit_test(unchanged_pairs_are_quiet_at_any_size),
	  cmocka_unit_test(neither_rate_nor_length_is_a_change),
	  cmocka_unit_test(uneven_periods_are_more_noise),
	  cmocka_unit_test(the_spread_of_runs_is_noise),
	  cmocka_unit_test(a_function_twice_as_fast_is_marked_alone),
	  cmocka_unit_test(runs_that_agree_show_a_change),
	  cmocka_unit_test(a_doubling_shows_through_a_wandering_speed),
	  cmocka_unit_test(all_being_slower_is_a_change))
