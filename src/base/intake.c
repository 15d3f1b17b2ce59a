#include "base/intake.h"

#include <errno.h>
#include <unistd.h>

#define BLOCK_SIZE (128 * KIB)

void intake__free(struct intake *in)
{
	vec__free(&in->room);
}

bool intake__fill(struct intake *in, size_t size)
{
	byte_vec *room = &in->room;
	size_t left = cursor__left(&in->ahead);

	while (left < size && !in->ended) {
		/* No more bytes are moved than have been stepped over. */
		if (room->len - left >= left)
			vec__remove(room, 0, room->len - left);
		vec__reserve(room, BLOCK_SIZE);

		ssize_t more = read(in->fd, room->at + room->len, BLOCK_SIZE);
		in->failure = more < 0 && errno != EINTR ? errno : 0;
		in->ended = !more || in->failure;
		more = MAX(more, 0);
		in->size += more;
		room->len += more;
		left += more;
		in->ahead = cursor__over(room->at + room->len - left, left);
	}
	return left >= size;
}
