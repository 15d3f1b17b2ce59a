/* The radix sort, against what a stable sort must give. */
#include "base/sort.h"

#include "../support/test.h"

struct item {
	u64 key, place, copy;
};

TEST(keys_rise_and_equal_ones_keep_their_order)
{
	for (u64 round = 0; round < 200; round++) {
		CLEANUP(vec__free) VEC(struct item) items = { 0 };
		u64 seed = round, mask = 0, places = 0;
		u32 count = random_below(&seed, 300);

		/* Few bits vary, and anywhere. */
		for (u32 bits = round % 20; bits; bits--)
			mask |= 1ULL << random_below(&seed, 64);
		for (u32 i = 0; i < count; i++) {
			u64 key = random_below(&seed, UINT32_MAX) * 0x9e3779b97f4a7c15 | ~mask;

			vec__push(&items, { key, i, key });
		}
		vec__sort_by_first(&items);
		vec__for_each(item, &items) {
			assert_int_equal(item->key, item->copy);
			assert_true(item == items.at ||
				    (COMPARE(item[-1].key, item->key)
					     ?: COMPARE(item[-1].place, item->place)) < 0);
			places += item->place + 1;
		}
		assert_int_equal(places, count * (count + 1ULL) / 2);
	}
}

RUN_TESTS(cmocka_unit_test(keys_rise_and_equal_ones_keep_their_order))
