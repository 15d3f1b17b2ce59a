/*
 * The bounds-checked reader under every binary parser. A read past the end gives zero and sets
 * `overrun`, which sticks, so a parser reads a whole record and checks once.
 */
#pragma once

#include <endian.h>
#include <string.h>

#include "base/base.h"

struct cursor {
	const u8 *at, *end;
	bool overrun, big_endian;
};

static inline struct cursor cursor__over(const void *bytes, size_t size)
{
	return (struct cursor){ .at = bytes, .end = size ? (const u8 *)bytes + size : bytes };
}

static inline struct cursor cursor__in_order(const void *bytes, size_t size, bool big_endian)
{
	struct cursor cursor = cursor__over(bytes, size);

	cursor.big_endian = big_endian;
	return cursor;
}

static inline size_t cursor__left(const struct cursor *cursor)
{
	return cursor->end - cursor->at;
}

static inline void cursor__fail(struct cursor *cursor)
{
	cursor->at = cursor->end;
	cursor->overrun = true;
}

/* Steps over `size` bytes and returns them, or NULL. */
static inline const u8 *cursor__take(struct cursor *cursor, u64 size)
{
	if (size > cursor__left(cursor) || !cursor->at) {
		cursor__fail(cursor);
		return NULL;
	}
	cursor->at += size;
	return cursor->at - size;
}

/* Steps over `size` bytes and returns a cursor over them. */
static inline struct cursor cursor__split(struct cursor *cursor, u64 size)
{
	const u8 *bytes = cursor__take(cursor, size);

	return bytes ? cursor__in_order(bytes, size, cursor->big_endian)
		     : (struct cursor){ .overrun = true };
}

/* A cursor over the last `size` bytes. */
static inline struct cursor cursor__tail(struct cursor cursor, u64 size)
{
	cursor__take(&cursor, cursor__left(&cursor) - size);
	return cursor;
}

/* An unsigned number of up to eight bytes. */
static inline u64 cursor__uint(struct cursor *cursor, size_t size)
{
	const u8 *bytes = cursor__take(cursor, size);
	u64 value = 0;

	if (bytes)
		memcpy(&value, bytes, size);
	if (__builtin_expect(cursor->big_endian, 0) && size)
		return be64toh(value) >> (64 - 8 * size);
	return le64toh(value);
}

#define cursor__u8(cursor) ((u8)cursor__uint(cursor, 1))
#define cursor__u16(cursor) ((u16)cursor__uint(cursor, 2))
#define cursor__u32(cursor) ((u32)cursor__uint(cursor, 4))
#define cursor__u64(cursor) cursor__uint(cursor, 8)

static inline u64 cursor__leb128(struct cursor *cursor, bool is_signed)
{
	u64 value = 0;

	for (unsigned int shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
		u8 byte = *cursor->at++;

		value |= (u64)(byte & 0x7f) << shift;
		if (byte & 0x80)
			continue;
		if (is_signed && byte & 0x40 && shift < 57)
			value |= UINT64_MAX << (shift + 7);
		return value;
	}
	cursor__fail(cursor);
	return 0;
}

#define cursor__uleb(cursor) cursor__leb128(cursor, false)
#define cursor__sleb(cursor) ((s64)cursor__leb128(cursor, true))

/* A NUL-terminated string; "" if it has no end. */
static inline const char *cursor__string(struct cursor *cursor)
{
	size_t length = cursor->at ? strnlen((const char *)cursor->at, cursor__left(cursor)) : 0;

	return (const char *)cursor__take(cursor, length + 1) ?: "";
}
