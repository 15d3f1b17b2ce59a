/* What holds for any samples, tried on seeded ones. */
#include "../support/render.h"

#define SEEDS 25
#define SAMPLES 120

static const char *const orders[] = { "comm,dso,symbol", "symbol,cpu", "process,pid,cmdline",
				      "dso,parent,comm --parent ^[ab]$" };

static json_t *first_event(u64 seed, const char *order, const char *options)
{
	PROFILE profile = invent__random(seed * SAMPLES, SAMPLES);
	OWNED(free) char *all = alloc__format("-s %s %s", order, options);
	json_auto_t *events = render__json(profile, all);
	json_t *event = json_array_get(events, 0);

	assert_int_equal(number_in(event, "samples"),
			 profile->events.at[EVENT_FIRST].ledger.counts[LEDGER_RECORDED]);
	return json_incref(event);
}

static u64 sum(const json_t *list, const char *field)
{
	u64 total = 0;

	for (size_t i = 0; i < json_array_size(list); i++)
		total += number_in(json_array_get(list, i), field);
	return total;
}

/* A node's children have all of it; or, in chains, all but what ends there. */
static void check_tree(const json_t *node, bool in_chains) // NOLINT(misc-no-recursion)
{
	const json_t *entries = json_object_get(node, "entries");
	const json_t *children = entries ?: json_object_get(node, "chains");
	u64 samples = number_in(node, "samples"), period = number_in(node, "period");
	u64 previous = period;

	assert_true(json_is_array(children));
	assert_in_range(sum(children, "samples"), in_chains ? 0 : samples, samples);
	assert_in_range(sum(children, "period"), in_chains ? 0 : period, period);
	for (size_t i = 0; i < json_array_size(children); i++) {
		const json_t *child = json_array_get(children, i);

		assert_in_range(number_in(child, "period"), 1, previous);
		previous = number_in(child, "period");
		check_tree(child, !entries);
	}
}

static void check_trees(const char *options)
{
	for (u64 seed = 0; seed < SEEDS; seed++) {
		array__for_each(order, orders) {
			json_auto_t *event = first_event(seed, *order, options);

			check_tree(event, false);
		}
	}
}

TEST(levels_sum_to_their_parents)
{
	check_trees("-H -g");
}

TEST(chains_sum_to_their_row)
{
	check_trees("-g callee");
	check_trees("-g caller");
}

TEST(with_children_chains_sum_to_the_row_and_no_row_exceeds_the_whole)
{
	for (u64 seed = 0; seed < SEEDS; seed++) {
		array__for_each(order, orders) {
			json_auto_t *event = first_event(
				seed, *order, seed % 2 ? "--children -g" : "--children -g callee");
			const json_t *rows = json_object_get(event, "entries");

			assert_int_equal(sum(rows, "period"), number_in(event, "period"));
			for (size_t i = 0; i < json_array_size(rows); i++) {
				const json_t *row = json_array_get(rows, i);
				u64 total = number_in(row, "children_period");

				assert_in_range(total, number_in(row, "period"),
						number_in(event, "period"));
				assert_int_equal(sum(json_object_get(row, "chains"), "period"),
						 total);
			}
		}
	}
}

TEST(the_order_of_samples_changes_nothing)
{
	static const char *const views[] = { "-g", "-H -g fractal -s pid,sym,cpu",
					     "--children -g flat", "--json -g -s cmdline,dso" };

	for (u64 seed = 0; seed < SEEDS; seed++) {
		PROFILE straight = invent__random(seed * SAMPLES, SAMPLES);
		PROFILE shuffled = profile__new();
		CLEANUP(vec__free) u64_vec left = { 0 };

		for (u64 i = 0; i < SAMPLES; i++)
			vec__push(&left, seed * SAMPLES + i);
		for (u64 random = seed; left.len;) {
			u32 pick = random_below(&random, left.len);

			invent__add_random(shuffled, left.at[pick]);
			vec__remove(&left, pick, 1);
		}
		array__for_each(view, views) {
			OWNED(free) char *expected = render__text(straight, *view);

			assert_text(render__text(shuffled, *view), expected);
		}

		OWNED(free) char *folded = render__folded(straight, "");
		assert_text(render__folded(shuffled, ""), folded);
	}
}

RUN_TESTS(cmocka_unit_test(levels_sum_to_their_parents), cmocka_unit_test(chains_sum_to_their_row),
	  cmocka_unit_test(with_children_chains_sum_to_the_row_and_no_row_exceeds_the_whole),
	  cmocka_unit_test(the_order_of_samples_changes_nothing))
