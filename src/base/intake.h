/* A window that slides over a file or a pipe, for parsers that look only so far ahead. */
#pragma once

#include "base/cursor.h"
#include "base/vec.h"

/* Set `fd`, which stays the caller's, and leave the rest zero. */
struct intake {
	int fd;
	/* What has been read, and not yet stepped over. */
	struct cursor ahead;
	/* How many bytes have been read. */
	u64 size;
	bool ended;
	/* The errno that ended it, if any. */
	int failure;
	byte_vec room;
};

/* One over bytes in memory, which needs no freeing. */
static inline struct intake intake__over(const void *bytes, size_t size)
{
	return (struct intake){ -1, cursor__over(bytes, size), size, .ended = true };
}

void intake__free(struct intake *in);

/* Reads until `size` bytes are ahead, and says whether they are. They may move. */
bool intake__fill(struct intake *in, size_t size);

static inline u64 intake__offset(const struct intake *in)
{
	return in->size - cursor__left(&in->ahead);
}
