/* Numbers in as few bytes as they need (LEB128). For bytes from outside, see cursor__uleb. */
#pragma once

#include "base/vec.h"

#define VARINT_MAX_SIZE 10

/* Returns the end. Only the number zero has a zero byte. */
static inline u8 *varint__put(u8 *at, u64 value)
{
	for (; value >= 0x80; value >>= 7)
		*at++ = value | 0x80;
	*at = value;
	return at + 1;
}

static inline void varint__append(byte_vec *bytes, u64 value)
{
	vec__reserve(bytes, VARINT_MAX_SIZE);
	bytes->len = varint__put(bytes->at + bytes->len, value) - bytes->at;
}

/* Steps over a number that varint__put wrote. */
static inline u64 varint__take(const u8 **at)
{
	u64 value = 0;

	for (unsigned int shift = 0;; shift += 7) {
		u8 byte = *(*at)++;

		value |= (u64)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
}
