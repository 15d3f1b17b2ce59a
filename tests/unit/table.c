/* The hash table, and the strings that are interned with it. */
#include "../support/test.h"
#include "base/strings.h"

/* Enough for some keys to share all 32 bits of their hash. */
#define MANY 300000

struct point {
	KEY(u32 x; u32 y;)
	u64 visits;
};

typedef TABLE(struct point) point_table;

TEST(only_the_key_identifies_an_entry)
{
	CLEANUP(table__free) point_table points = { 0 };

	assert_null(table__find(&points, { .x = 0 }));
	assert_int_equal(table__intern(&points, { .x = 1, .y = 2, .visits = 10 }), 0);
	assert_int_equal(table__intern(&points, { .x = 1, .y = 2, .visits = 50 }), 0);
	assert_int_equal(points.len, 1);
	assert_memory_equal(points.at, &((struct point){ .x = 1, .y = 2, .visits = 10 }),
			    sizeof(struct point));
	assert_null(table__find(&points, { .x = 2, .y = 1 }));
}

TEST(ids_are_dense_and_outlast_growth)
{
	CLEANUP(table__free) point_table points = { 0 };

	for (u32 i = 0; i < 2 * MANY; i++)
		assert_int_equal(table__intern(&points, { .x = i % MANY, .y = 7 }), i % MANY);
	assert_int_equal(points.len, MANY);
}

TEST(what_is_retained_is_found_under_its_new_id)
{
	CLEANUP(table__free) point_table points = { 0 };

	for (u32 i = 0; i < 999; i++)
		table__intern(&points, { .x = i });
	table__retain(point, &points, point->x % 3 == 0);
	for (u32 i = 0; i < 999; i++)
		assert_ptr_equal(table__find(&points, { .x = i }),
				 i % 3 ? NULL : &points.at[i / 3]);
	assert_int_equal(table__intern(&points, { .x = 1 }), 333);
}

TEST(strings_have_one_id_and_stay_put)
{
	CLEANUP(strings__free) struct strings strings;
	OWNED(free) char *huge = alloc__format("%*s", MANY, "huge");
	char text[16];

	strings__init(&strings);
	assert_int_equal(strings__intern(&strings, ""), STRING_EMPTY);

	const char *first = strings__get(&strings, strings__intern_n(&strings, "01", 1));
	for (u32 i = 0; i < 2 * MANY; i++) {
		snprintf(text, sizeof(text), "%u", i % MANY);
		assert_int_equal(strings__intern(&strings, text), 1 + i % MANY);
	}
	assert_string_equal(strings__get(&strings, strings__intern(&strings, huge)), huge);
	assert_ptr_equal(strings__get(&strings, 1), first);
	assert_string_equal(first, "0");
	assert_false(strings__has(&strings, "01"));
}

RUN_TESTS(cmocka_unit_test(only_the_key_identifies_an_entry),
	  cmocka_unit_test(ids_are_dense_and_outlast_growth),
	  cmocka_unit_test(what_is_retained_is_found_under_its_new_id),
	  cmocka_unit_test(strings_have_one_id_and_stay_put))
