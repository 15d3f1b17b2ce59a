/* Writing records to a log of our own, as the kernel does to a shard's. See abi.h. */
#pragma once

#include "abi.h"
#include "base/vec.h"

/* Appends a header and `size` bytes, and returns the position. `end` is that of a stack. */
static inline u32 log__add(u64_vec *log, enum abi_record_kind kind, enum walk_end end,
			   const void *bytes, size_t size)
{
	struct abi_record head = { .words = ABI_WORDS(head) + howmany(size, sizeof(u64)),
				   .kind = kind,
				   .end = end };
	size_t position = log->len;

	vec__extend_to(log, position + head.words);
	memcpy(&log->at[position], &head, sizeof(head));
	if (size)
		memcpy(&log->at[position + ABI_WORDS(head)], bytes, size);
	return position;
}
