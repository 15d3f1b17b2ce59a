#include "capture/perf_ring.h"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

struct error *perf_ring__map(struct perf_ring *ring, size_t size)
{
	size = MAX(size, (size_t)getpagesize());

	void *memory =
		mmap(NULL, getpagesize() + size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);
	if (memory == MAP_FAILED)
		return error__new("cannot lock %zu KiB of memory for an event's ring: %m; raise "
				  "the limit with "
				  "ulimit -l, or kernel.perf_event_mlock_kb",
				  size / KIB);
	ring->header = memory;
	ring->size = size;
	return NULL;
}

static void perf_ring__unmap(struct perf_ring *ring)
{
	if (ring->header)
		munmap(TAKE(ring->header), getpagesize() + ring->size);
	ring->size = 0;
}

void perf_ring__close(struct perf_ring *ring)
{
	vec__for_each(fd, &ring->joined)
		close(*fd);
	vec__free(&ring->joined);
	perf_ring__unmap(ring);
	fd__close(&ring->fd);
}

struct error *perf_ring__join(struct perf_ring *ring, int fd)
{
	vec__push(&ring->joined, fd);
	return ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd)
		       ? error__new("cannot give an event its ring: %m")
		       : NULL;
}

size_t perf_ring__take(struct perf_ring *ring, byte_vec *records)
{
	struct perf_event_mmap_page *header = ring->header;

	records->len = 0;
	if (!header)
		return SIZE_MAX;

	const u8 *data = (const u8 *)header + header->data_offset;
	u64 first = header->data_tail, tail = first, head;
	/* Until the head stands still after the tail has moved: only then was nothing dropped
	 * unseen. */
	while ((head = __atomic_load_n(&header->data_head, __ATOMIC_SEQ_CST)) != tail) {
		size_t at = tail % ring->size, size = MIN(head - tail, ring->size - at);

		vec__reserve(records, size);
		memcpy(records->at + records->len, data + at, size);
		records->len += size;
		tail += size;
		__atomic_store_n(&header->data_tail, tail, __ATOMIC_SEQ_CST);
		/* Its writer is quicker than we are, and this is the end of a record. */
		if (tail == head && tail - first >= ring->size)
			break;
	}
	return ring->size - MIN(ring->size, head - first);
}

void perf_rings__close(perf_ring_vec *rings)
{
	vec__for_each(ring, rings)
		perf_ring__close(ring);
	vec__free(rings);
}

struct perf_ring *perf_rings__of(perf_ring_vec *rings, u32 cpu)
{
	vec__for_each(ring, rings) {
		if (ring->cpu == cpu)
			return ring;
	}
	vec__push(rings, { .cpu = cpu, .fd = -1 });
	return &vec__last(rings);
}

static struct error *perf_rings__map_all(perf_ring_vec *rings, size_t size)
{
	vec__for_each(ring, rings)
		perf_ring__unmap(ring);
	vec__for_each(ring, rings)
		TRY(perf_ring__map(ring, size));
	return NULL;
}

struct error *perf_rings__map(perf_ring_vec *rings, size_t least, size_t most)
{
	struct error *error;

	for (; (error = perf_rings__map_all(rings, most)) && most > least; most /= 2)
		error__free(error);
	return error;
}

void perf_rings__descriptors(const perf_ring_vec *rings, u32_vec *fds)
{
	vec__for_each(ring, rings) {
		if (ring->header)
			vec__push(fds, ring->fd);
	}
}

size_t perf_rings__bytes(const perf_ring_vec *rings)
{
	size_t bytes = 0;

	vec__for_each(ring, rings)
		bytes += ring->size;
	return bytes;
}
