/* Integer names and small macros that every file uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define array__for_each(item, array) \
	for (typeof((array)[0]) *item = (array); (item) < (array) + ARRAY_SIZE(array); (item)++)

#define CLAMP(value, low, high) MIN(MAX(value, low), high)
/* -1, 0 or 1, for sort callbacks. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define __must_check __attribute__((warn_unused_result))
#define __unused_arg __attribute__((unused))
#define __printf(string, first) __attribute__((format(printf, string, first)))

/* `CLEANUP(f) T x` calls f(&x) when x goes out of scope. */
#define CLEANUP(function) __attribute__((cleanup(function)))

/* `OWNED(f) T *x` calls f(x), unless x is NULL. DEFINE_OWNED makes that possible for f. */
#define OWNED(destructor) CLEANUP(destructor##_at)
#define DEFINE_OWNED(type, destructor)                    \
	static inline void destructor##_at(type **object) \
	{                                                 \
		if (*object)                              \
			destructor(*object);              \
	}

/* Moves a pointer out of a variable, so that its cleanup does nothing. */
#define TAKE(pointer)                               \
	({                                          \
		typeof(pointer) taken_ = (pointer); \
		(pointer) = NULL;                   \
		taken_;                             \
	})

static inline bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}
