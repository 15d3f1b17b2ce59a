/* Writing protocol buffers. A message is its bytes. */
#pragma once

#include "base/varint.h"

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_BYTES = 2,
};

/* Zero is the default, and takes no room. */
static inline void protobuf__number(byte_vec *message, u32 field, u64 value)
{
	if (!value)
		return;
	varint__append(message, field << 3 | WIRE_VARINT);
	varint__append(message, value);
}

static inline void protobuf__bytes(byte_vec *message, u32 field, const void *bytes, size_t size)
{
	varint__append(message, field << 3 | WIRE_BYTES);
	varint__append(message, size);
	vec__reserve(message, size);
	if (size)
		memcpy(message->at + message->len, bytes, size);
	message->len += size;
}

/* Moves in an inner message, or packed numbers, and leaves `inner` empty for the next. */
static inline void protobuf__move(byte_vec *message, u32 field, byte_vec *inner)
{
	protobuf__bytes(message, field, inner->at, inner->len);
	inner->len = 0;
}
