#include "symbols/jit_names.h"

#include <stdio.h>

#include "../support/test.h"

#define ADDRESSES 64
#define LINES 200

/* Beside a table of every address at every time. */
static void an_address_has_the_name_of_its_time(void **state __unused_arg)
{
	for (unsigned int seed = 1; seed <= 50; seed++) {
		CLEANUP(jit_names__free) struct jit_names names = { 0 };
		u32 owners[LINES + 1][ADDRESSES] = { 0 };
		unsigned int random = seed;
		char text[16];

		for (u32 time = 1; time <= LINES; time++) {
			u32 start = rand_r(&random) % ADDRESSES, size = 1 + rand_r(&random) % 9;
			bool reuse = false;

			memcpy(owners[time], owners[time - 1], sizeof(owners[time]));
			for (u32 at = start; at < MIN(start + size, ADDRESSES); at++) {
				reuse |= owners[time][at] != 0;
				owners[time][at] = time;
			}
			snprintf(text, sizeof(text), "%u", time);
			assert_int_equal(jit_names__add(&names, start, MIN(start + size, ADDRESSES),
							text, time),
					 reuse);
		}
		for (u32 at = 0; at < ADDRESSES; at++) {
			for (u32 time = LINES, next = 0; time; time--) {
				next = owners[time][at] ?: next;
				assert_int_equal(atoi(jit_names__find(&names, at, time) ?: "0"),
						 next);
				assert_int_equal(
					atoi(jit_names__find_before(&names, at, time) ?: "0"),
					owners[time][at]);
			}
		}
	}
}

static void past_the_limit_the_oldest_names_go(void **state __unused_arg)
{
	CLEANUP(jit_names__free) struct jit_names names = { 0 };
	char text[4000] = { 0 };
	const u64 count = JIT_NAMES_MAX_BYTES / sizeof(text) + 100;

	memset(text, 'f', sizeof(text) - 1);
	for (u64 i = 0; i < count; i++) {
		jit_names__add(&names, i, i + 1, text, i);
		assert_true(names.bytes <= JIT_NAMES_MAX_BYTES);
	}
	assert_null(jit_names__find(&names, 0, count));
	assert_non_null(jit_names__find(&names, count * 2 / 3, count));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_address_has_the_name_of_its_time),
		cmocka_unit_test(past_the_limit_the_oldest_names_go),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
