/* Merging stacks by name, against sums over the stacks themselves. */
#include "profile/flame_graph.h"

#include "../support/render.h"
#include "base/varint.h"

#define SEEDS 40
#define SAMPLES 300

static void grow(struct flame_graph *graph, const struct profile *profile, size_t most,
		 enum box_order order)
{
	flame_paths__add(&graph->paths, (struct flame_source){ profile, EVENT_FIRST, .scale = 1 },
			 &(struct filter){ 0 });
	flame_graph__grow(graph, most, order);
}

static void print_boxes(FILE *out, const struct flame_graph *graph)
{
	vec__for_each(box, &graph->boxes)
		fprintf(out, "%u:%s=%u@%u ", box->depth, flame_graph__text(graph, box),
			(u32)box->count.samples, (u32)box->start);
}

static char *boxes_of(const struct profile *profile, size_t most, enum box_order order)
{
	CLEANUP(flame_graph__free) struct flame_graph graph = { 0 };

	grow(&graph, profile, most, order);
	return WRITTEN(out, print_boxes(out, &graph));
}

TEST(boxes_merge_by_name_and_come_in_order)
{
	PROFILE profile = INVENT({ 1, "main > a" }, { 2, "main > lib!a" }, { 4, "main > b > c" },
				 { 8, "main" });

	assert_text(boxes_of(profile, 100, BOXES_BY_NAME),
		    "0:all=15@0 1:app=15@0 2:main=15@0 3:a=3@0 3:b=4@30 4:c=4@30 ");
	assert_text(boxes_of(profile, 100, BOXES_HEAVIEST_FIRST),
		    "0:all=15@0 1:app=15@0 2:main=15@0 3:b=4@0 4:c=4@0 3:a=3@40 ");
	assert_text(boxes_of(profile, 4, BOXES_BY_NAME),
		    "0:all=15@0 1:app=15@0 2:main=15@0 3:b=4@0 ");
}

TEST(a_kernel_function_is_not_its_namesake)
{
	PROFILE profile = INVENT({ 1, "read" }, { 2, "kernel!read" });

	assert_text(boxes_of(profile, 100, BOXES_HEAVIEST_FIRST),
		    "0:all=3@0 1:app=3@0 2:read=2@0 2:read=1@20 ");
}

/* Whether the path starts with the names of the box and of those that it is in. */
static bool passes_through(const struct flame_graph *graph, const struct flame_path *path,
			   const struct box *box)
{
	const u8 *at = flame_paths__names(&graph->paths, path);
	CLEANUP(vec__free) u32_vec names = { 0 };

	for (; box->depth; box = &graph->boxes.at[box->parent])
		vec__push(&names, box->name);
	while (names.len) {
		if (varint__take(&at) != names.at[--names.len])
			return false;
	}
	return true;
}

static int heavier_first(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(((const struct box *)right)->count.period,
		       ((const struct box *)left)->count.period);
}

TEST(any_bound_keeps_the_heaviest_boxes_with_their_whole_counts)
{
	for (u64 seed = 0; seed < SEEDS; seed++) {
		PROFILE profile = invent__random(seed * SAMPLES, SAMPLES);
		CLEANUP(flame_graph__free) struct flame_graph whole = { 0 };
		CLEANUP(flame_graph__free) struct flame_graph part = { 0 };

		grow(&whole, profile, SIZE_MAX, BOXES_BY_NAME);
		grow(&part, profile, 1 + seed * 3, seed % 2);
		assert_int_equal(part.boxes.len, MIN(1 + seed * 3, whole.boxes.len));
		vec__for_each(box, &part.boxes) {
			u64 period = 0;

			vec__for_each(path, &part.paths.all) {
				if (passes_through(&part, path, box))
					period += flame_paths__row(&part.paths, path)->count.period;
			}
			assert_int_equal(box->count.period, period);
		}
		vec__sort(&whole.boxes, heavier_first, NULL);
		vec__sort(&part.boxes, heavier_first, NULL);
		for (size_t i = 0; i < part.boxes.len; i++)
			assert_int_equal(part.boxes.at[i].count.period,
					 whole.boxes.at[i].count.period);
	}
}

TEST(folded_lines_are_distinct_and_hold_every_sample)
{
	for (u64 seed = 0; seed < SEEDS; seed++) {
		PROFILE profile = invent__random(seed * SAMPLES, SAMPLES);
		OWNED(free) char *text = render__folded(profile, "");
		CLEANUP(strings__free) struct strings seen;
		u64 samples = 0;
		char *rest;

		strings__init(&seen);
		for (char *line = strtok_r(text, "\n", &rest); line;
		     line = strtok_r(NULL, "\n", &rest)) {
			char *number = strrchr(line, ' ');

			*number = '\0';
			samples += strtoull(number + 1, NULL, 10);
			assert_false(strings__has(&seen, line));
			strings__intern(&seen, line);
		}
		assert_int_equal(samples,
				 profile->events.at[EVENT_FIRST].ledger.counts[LEDGER_RECORDED]);
	}
}

RUN_TESTS(cmocka_unit_test(boxes_merge_by_name_and_come_in_order),
	  cmocka_unit_test(a_kernel_function_is_not_its_namesake),
	  cmocka_unit_test(any_bound_keeps_the_heaviest_boxes_with_their_whole_counts),
	  cmocka_unit_test(folded_lines_are_distinct_and_hold_every_sample))
