/* A typed, growing array. All zeroes is an empty one. Growing moves the items. */
#pragma once

#include <string.h>

#include "base/alloc.h"

#define VEC(type)                \
	struct {                 \
		type *at;        \
		size_t len, cap; \
	}

typedef VEC(u8) byte_vec;
typedef VEC(u32) u32_vec;
typedef VEC(u64) u64_vec;
/* Owns its strings. */
typedef VEC(char *) string_vec;
/* Does not. */
typedef VEC(const char *) path_vec;

/* Makes room for `more` items after the last. */
#define vec__reserve(vec, more)                                                               \
	do {                                                                                  \
		size_t needed_ = (vec)->len + (more);                                         \
		if (__builtin_expect(needed_ > (vec)->cap || !(vec)->at, 0)) {                \
			(vec)->cap = MAX(needed_, (vec)->cap * 2 + 4);                        \
			(vec)->at = alloc__resize((vec)->at, (vec)->cap, sizeof(*(vec)->at)); \
		}                                                                             \
	} while (0)

#define vec__push(vec, ...)                               \
	do {                                              \
		typeof(*(vec)->at) pushed_ = __VA_ARGS__; \
		vec__reserve(vec, 1);                     \
		(vec)->at[(vec)->len++] = pushed_;        \
	} while (0)

/* Replaces the `removed` items at `index` with `count` items from `items`. */
#define vec__splice(vec, index, removed, items, count)                   \
	do {                                                             \
		size_t at_ = (index), out_ = (removed), in_ = (count);   \
		vec__reserve(vec, in_);                                  \
		memmove((vec)->at + at_ + in_, (vec)->at + at_ + out_,   \
			((vec)->len - at_ - out_) * sizeof(*(vec)->at)); \
		for (size_t i_ = 0; i_ < in_; i_++)                      \
			(vec)->at[at_ + i_] = (items)[i_];               \
		(vec)->len = (vec)->len + in_ - out_;                    \
	} while (0)

#define vec__append(vec, items, count) vec__splice(vec, (vec)->len, 0, items, count)
#define vec__remove(vec, index, count) vec__splice(vec, index, count, (vec)->at, 0)

/* Adds zeroed items until there are `length`. */
#define vec__extend_to(vec, length)                                          \
	do {                                                                 \
		size_t length_ = (length);                                   \
		if (length_ > (vec)->len) {                                  \
			vec__reserve(vec, length_ - (vec)->len);             \
			memset((vec)->at + (vec)->len, 0,                    \
			       (length_ - (vec)->len) * sizeof(*(vec)->at)); \
			(vec)->len = length_;                                \
		}                                                            \
	} while (0)

#define vec__last(vec) ((vec)->at[(vec)->len - 1])

#define vec__for_each(item, vec)                                                              \
	for (typeof(*(vec)->at) *item = (vec)->at; (item) && (item) < (vec)->at + (vec)->len; \
	     (item)++)

/* Keeps, in order, the items for which `condition` holds; it sees each as the pointer `item`. */
#define vec__retain(item, vec, condition)                     \
	do {                                                  \
		size_t kept_ = 0;                             \
		vec__for_each(item, vec) {                    \
			if (condition)                        \
				(vec)->at[kept_++] = *(item); \
		}                                             \
		(vec)->len = kept_;                           \
	} while (0)

/* In a vector where `condition` holds for a prefix of the items, the length of that prefix. */
#define vec__partition_point(item, vec, condition)                      \
	({                                                              \
		size_t low_ = 0, high_ = (vec)->len;                    \
		while (low_ < high_) {                                  \
			size_t middle_ = low_ + (high_ - low_) / 2;     \
			typeof(*(vec)->at) *item = &(vec)->at[middle_]; \
			if (condition)                                  \
				low_ = middle_ + 1;                     \
			else                                            \
				high_ = middle_;                        \
		}                                                       \
		low_;                                                   \
	})

/* `compare` is a qsort_r callback. */
#define vec__sort(vec, compare, context)                                                      \
	do {                                                                                  \
		if ((vec)->len > 1)                                                           \
			qsort_r((vec)->at, (vec)->len, sizeof(*(vec)->at), compare, context); \
	} while (0)

/* Frees any vector and leaves it empty. Fit for CLEANUP. */
static inline void vec__free(void *vec)
{
	VEC(void) untyped;

	memcpy(&untyped, vec, sizeof(untyped));
	free(untyped.at);
	memset(vec, 0, sizeof(untyped));
}

static inline void string_vec__free(string_vec *strings)
{
	vec__for_each(string, strings)
		free(*string);
	vec__free(strings);
}

static inline bool u32_vec__has(const u32_vec *numbers, u32 wanted)
{
	vec__for_each(number, numbers) {
		if (*number == wanted)
			return true;
	}
	return false;
}
