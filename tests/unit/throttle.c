/* The samples that throttling costs. */
#include "capture/throttle.h"

#include "../support/test.h"

static u64 take(struct throttle *throttle, u32 type, u64 milliseconds, bool counts, u64 rate)
{
	const struct perf_record record = { type, .change.time = milliseconds * MILLISECOND };

	return throttle__take(throttle, &record, counts, rate);
}

TEST(a_throttle_costs_its_length_at_the_rate)
{
	struct throttle throttle = { 0 };

	assert_int_equal(take(&throttle, PERF_RECORD_THROTTLE, 10, true, 2000), 0);
	assert_int_equal(take(&throttle, PERF_RECORD_LOST, 11, true, 2000), 0);
	/* It is the task at its start that matters. */
	assert_int_equal(take(&throttle, PERF_RECORD_UNTHROTTLE, 13, false, 2000), 6);
	assert_int_equal(take(&throttle, PERF_RECORD_UNTHROTTLE, 20, true, 2000), 0);

	take(&throttle, PERF_RECORD_THROTTLE, 30, true, 0);
	assert_int_equal(take(&throttle, PERF_RECORD_UNTHROTTLE, 40, true, 0), 1);
	take(&throttle, PERF_RECORD_THROTTLE, 50, false, 2000);
	assert_int_equal(take(&throttle, PERF_RECORD_UNTHROTTLE, 60, true, 2000), 0);
}

RUN_TESTS(cmocka_unit_test(a_throttle_costs_its_length_at_the_rate))
