/* cmocka, and what every unit test needs with it. Tests run from the top of the repository. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "base/error.h"

#define TEST(name) static void name(void **state __unused_arg)
#define RUN_TESTS(...)                                             \
	int main(void)                                             \
	{                                                          \
		const struct CMUnitTest tests[] = { __VA_ARGS__ }; \
		return cmocka_run_group_tests(tests, NULL, NULL);  \
	}

/* Each of these takes over its first argument. */
#define assert_text(text, expected)                     \
	do {                                            \
		OWNED(free) char *actual_ = (text);     \
		assert_string_equal(actual_, expected); \
	} while (0)
#define assert_ok(call)                                                 \
	do {                                                            \
		OWNED(error__free) struct error *error_ = (call);       \
		assert_string_equal(error_ ? error_->message : "", ""); \
	} while (0)
#define assert_fails(call, words)                                                       \
	do {                                                                            \
		OWNED(error__free) struct error *error_ = (call);                       \
		const char *message_ = error_ ? error_->message : "(success)";          \
		assert_string_equal(strstr(message_, words) ? words : message_, words); \
	} while (0)

/* What the statement writes to the stream `out`, for the caller to free. */
#define WRITTEN(out, ...)                                      \
	({                                                     \
		char *written_ = NULL;                         \
		size_t size_;                                  \
		FILE *out = open_memstream(&written_, &size_); \
		__VA_ARGS__;                                   \
		fclose(out);                                   \
		written_;                                      \
	})

/* A number below `limit`. The same seed gives the same numbers everywhere. */
u32 random_below(u64 *seed, u32 limit);
