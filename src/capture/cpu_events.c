#include "capture/cpu_events.h"

#include <limits.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"

/* A mapping with the longest path, after a record of losses. */
#define MAX_RECORD_SIZE (PATH_MAX + 256)

struct error *cpu_events__open(struct cpu_events *events, u32 cpu, const struct event_spec *event,
			       size_t ring_size)
{
	*events = (struct cpu_events){
		.cpu = cpu, .tracker = -1, .sampler = -1, .ring_size = ring_size
	};
	TRY(event__open_tracker(cpu, &events->tracker));

	void *ring = mmap(NULL, getpagesize() + ring_size, PROT_READ | PROT_WRITE, MAP_SHARED,
			  events->tracker, 0);
	if (ring == MAP_FAILED)
		return error__new(
			"cannot map the event ring of CPU %u: %m; raise the limit with ulimit -l",
			cpu);
	events->ring = ring;
	if (!event)
		return NULL;

	TRY(event__open(event, cpu, &events->sampler));
	if (ioctl(events->sampler, PERF_EVENT_IOC_SET_OUTPUT, events->tracker))
		return error__new("cannot join the events of CPU %u: %m", cpu);
	return NULL;
}

void cpu_events__close(struct cpu_events *events)
{
	fd__close(&events->sampler);
	if (events->ring)
		munmap(events->ring, getpagesize() + events->ring_size);
	fd__close(&events->tracker);
}

void cpu_events__enable(struct cpu_events *events, bool on)
{
	if (events->sampler >= 0)
		ioctl(events->sampler, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

u64 cpu_events__count(const struct cpu_events *events)
{
	u64 count;

	return events->sampler >= 0 && read(events->sampler, &count, sizeof(count)) > 0 ? count : 0;
}

void cpu_events__unthrottle(const struct cpu_events *events, u64 period)
{
	ioctl(events->sampler, PERF_EVENT_IOC_PERIOD, &period);
}

bool cpu_events__take(struct cpu_events *events, byte_vec *records)
{
	struct perf_event_mmap_page *ring = events->ring;
	const u8 *data = (const u8 *)ring + ring->data_offset;
	u64 first = ring->data_tail, tail = first, head;

	records->len = 0;
	/* Until the head stands still after the tail has moved: only then was nothing dropped
	 * unseen. */
	while ((head = __atomic_load_n(&ring->data_head, __ATOMIC_SEQ_CST)) != tail) {
		size_t at = tail % events->ring_size,
		       size = MIN(head - tail, events->ring_size - at);

		vec__append(records, data + at, size);
		tail += size;
		__atomic_store_n(&ring->data_tail, tail, __ATOMIC_SEQ_CST);
	}
	return head - first + MAX_RECORD_SIZE < events->ring_size;
}
