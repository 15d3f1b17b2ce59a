/* A perf event and the ring that it writes its records to. */
#pragma once

#include <linux/perf_event.h>

#include "base/error.h"
#include "base/vec.h"

/* `fd` is -1 if it is not open. */
struct perf_ring {
	u32 cpu;
	int fd;
	struct perf_event_mmap_page *header;
	size_t size;
	/* Other events of that CPU that write to it. It owns them. */
	u32_vec joined;
};

/* Maps the ring of the event in `fd`. `size` is a power of two, and at least a page. */
__must_check struct error *perf_ring__map(struct perf_ring *ring, size_t size);
void perf_ring__close(struct perf_ring *ring);
/* Takes over an event, and has it write to a ring that is mapped. */
__must_check struct error *perf_ring__join(struct perf_ring *ring, int fd);

/* Moves the waiting records to `records`. Returns the least room that the ring had left meanwhile.
 */
size_t perf_ring__take(struct perf_ring *ring, byte_vec *records);

typedef VEC(struct perf_ring) perf_ring_vec;

void perf_rings__close(perf_ring_vec *rings);
/* The ring of a CPU, which is added if there is none. */
struct perf_ring *perf_rings__of(perf_ring_vec *rings, u32 cpu);
/* Maps all with one size: the biggest between these two that the limit on locked memory allows. */
__must_check struct error *perf_rings__map(perf_ring_vec *rings, size_t least, size_t most);
void perf_rings__descriptors(const perf_ring_vec *rings, u32_vec *fds);
size_t perf_rings__bytes(const perf_ring_vec *rings);
