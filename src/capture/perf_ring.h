/* A perf event and the ring that it writes its records to. No sample goes through one. */
#pragma once

#include <linux/perf_event.h>

#include "base/error.h"
#include "base/vec.h"

/* `fd` is -1 if it is not open. */
struct perf_ring {
	int fd;
	struct perf_event_mmap_page *header;
	size_t size;
};

/* Maps the ring of the event in `fd`. `size` is a power of two, and at least a page. */
__must_check struct error *perf_ring__map(struct perf_ring *ring, size_t size);
void perf_ring__close(struct perf_ring *ring);

/* Moves the waiting records to `records`. False if the ring was so full that some may be lost. */
bool perf_ring__take(struct perf_ring *ring, byte_vec *records);
