/*
 * Errors are values: NULL is success, anything else carries one line for the user and belongs to
 * the caller. The line says what failed, on what, and what to do. Only the command line prints it.
 */
#pragma once

#include "base/alloc.h"

struct error {
	char *message;
	/* The call was wrong, as opposed to the machine or the data. */
	bool usage;
};

/* Formats may use %m. */
__must_check struct error *error__new(const char *format, ...) __printf(1, 2)
	__attribute__((returns_nonnull));
/* Puts the context and a colon before the message of `error`, which may be NULL. */
__must_check struct error *error__wrap(struct error *error, const char *format, ...) __printf(2, 3);
void error__free(struct error *error);
DEFINE_OWNED(struct error, error__free)

static inline struct error *error__as_usage(struct error *error)
{
	error->usage = true;
	return error;
}
#define error__usage(...) error__as_usage(error__new(__VA_ARGS__))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                \
	do {                                     \
		struct error *failure_ = (call); \
		if (failure_)                    \
			return failure_;         \
	} while (0)
