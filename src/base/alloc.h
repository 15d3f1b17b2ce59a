/*
 * Allocation that does not fail. Out of memory, the process says so and exits with status 1:
 * nothing of ours outlives it in the kernel, and a recording is whole after every drain.
 */
#pragma once

#include <stdarg.h>
#include <stdlib.h>

#include "base/base.h"

/* Returns `pointer`, for allocations that libraries make. */
void *alloc__check(void *pointer) __attribute__((returns_nonnull));

void *alloc__zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc__resize(void *pointer, size_t count, size_t size) __attribute__((returns_nonnull));
char *alloc__string(const char *text);
char *alloc__prefix(const char *text, size_t limit);
char *alloc__vformat(const char *format, va_list arguments) __printf(1, 0);
char *alloc__format(const char *format, ...) __printf(1, 2);

/* A heap copy of a value: NEW(struct point, .x = 1). */
#define NEW(type, ...)                                       \
	({                                                   \
		type *new_ = alloc__zeroed(1, sizeof(type)); \
		*new_ = (type){ __VA_ARGS__ };               \
		new_;                                        \
	})

static inline void free_at(void *pointer)
{
	free(*(void **)pointer);
}
