#include "capture/perf_ring.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

/* A mapping with the longest path, after a record of losses. */
#define MAX_RECORD_SIZE (PATH_MAX + 256)

struct error *perf_ring__map(struct perf_ring *ring, size_t size)
{
	void *memory =
		mmap(NULL, getpagesize() + size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);

	if (memory == MAP_FAILED)
		return error__new("cannot map an event's ring: %m; raise the limit with ulimit -l");
	ring->header = memory;
	ring->size = size;
	return NULL;
}

void perf_ring__close(struct perf_ring *ring)
{
	if (ring->header)
		munmap(ring->header, getpagesize() + ring->size);
	fd__close(&ring->fd);
}

bool perf_ring__take(struct perf_ring *ring, byte_vec *records)
{
	struct perf_event_mmap_page *header = ring->header;
	const u8 *data = (const u8 *)header + header->data_offset;
	u64 first = header->data_tail, tail = first, head;

	records->len = 0;
	/* Until the head stands still after the tail has moved: only then was nothing dropped
	 * unseen. */
	while ((head = __atomic_load_n(&header->data_head, __ATOMIC_SEQ_CST)) != tail) {
		size_t at = tail % ring->size, size = MIN(head - tail, ring->size - at);

		vec__append(records, data + at, size);
		tail += size;
		__atomic_store_n(&header->data_tail, tail, __ATOMIC_SEQ_CST);
	}
	return head - first + MAX_RECORD_SIZE < ring->size;
}
