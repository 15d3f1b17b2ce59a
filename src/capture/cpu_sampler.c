#include "capture/cpu_sampler.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "capture/events/open.h"

struct error *cpu_sampler__open(struct cpu_sampler *sampler, u32 cpu, struct event_spec *event,
				int leader)
{
	*sampler = (struct cpu_sampler){ event, { .cpu = cpu, .fd = -1 } };
	TRY(event__open(event, cpu, leader, &sampler->ring.fd));
	return perf_ring__map(&sampler->ring, 2 * getpagesize());
}

void cpu_sampler__close(struct cpu_sampler *sampler)
{
	perf_ring__close(&sampler->ring);
}

void cpu_sampler__enable(struct cpu_sampler *sampler, bool on)
{
	ioctl(sampler->ring.fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

u64 cpu_sampler__due(const struct cpu_sampler *sampler)
{
	const struct event_spec *event = sampler->event;
	u64 period = event__fixed_period(event), count;

	/* A clock runs on in the mode that it does not sample. */
	if (!period || (event__is_clock(event) &&
			(event->attributes.exclude_user || event->attributes.exclude_kernel)))
		return 0;
	return read(sampler->ring.fd, &count, sizeof(count)) > 0 ? count / period : 0;
}

/*
 * The kernel throttles an event after so many interrupts without a tick. An idle CPU has no ticks,
 * so a clock is throttled there at any rate, and would miss the start of whatever runs next. That
 * throttle is lifted at once, by setting the period; one that protects the machine is left alone.
 */
static void cpu_sampler__lift_idle_throttle(const struct cpu_sampler *sampler)
{
	u64 period = event__fixed_period(sampler->event);

	if (event__is_clock(sampler->event) && event__rate(sampler->event) <= event__max_rate() / 2)
		ioctl(sampler->ring.fd, PERF_EVENT_IOC_PERIOD, &period);
}

u64 cpu_sampler__throttled(struct cpu_sampler *sampler, const struct targets *targets)
{
	CLEANUP(vec__free) byte_vec records = { 0 };
	u64 rate = event__rate(sampler->event), lost = 0;
	struct perf_record record;

	perf_ring__take(&sampler->ring, &records);
	for (struct cursor in = cursor__over(records.at, records.len);
	     perf_record__next(&in, &record);) {
		u32 pid = record.change.pid;

		lost += throttle__take(&sampler->throttle, &record,
				       pid && targets__include(targets, pid), rate);
		if (record.type == PERF_RECORD_THROTTLE)
			cpu_sampler__lift_idle_throttle(sampler);
	}
	return lost;
}
