#include "capture/events/event.h"

#include "abi.h"
#include "base/clock.h"
#include "base/file.h"

void event__free(struct event_spec *event)
{
	free(event->name);
	free(event->format);
	vec__free(&event->cpus);
}

void events__free(event_vec *events)
{
	vec__for_each(event, events)
		event__free(event);
	vec__free(events);
}

bool event__is_clock(const struct event_spec *event)
{
	return event->attributes.type == PERF_TYPE_SOFTWARE &&
	       event->attributes.config == PERF_COUNT_SW_CPU_CLOCK;
}

bool event__is_tracepoint(const struct event_spec *event)
{
	return event->attributes.type == PERF_TYPE_TRACEPOINT;
}

bool event__is_system_call(const struct event_spec *event)
{
	return event->format && strstr(event->format, " __syscall_nr;");
}

bool event__is_hardware(const struct event_spec *event)
{
	return event->attributes.type != PERF_TYPE_SOFTWARE && !event__is_tracepoint(event);
}

bool event__is_on(const struct event_spec *event, u32 cpu)
{
	return !event->off_cpu && (!event->cpus.len || u32_vec__has(&event->cpus, cpu));
}

u64 event__fixed_period(const struct event_spec *event)
{
	if (!event->attributes.freq)
		return event->attributes.sample_period;
	return event__is_clock(event) ? SECOND / event->attributes.sample_freq : 0;
}

u64 event__rate(const struct event_spec *event)
{
	if (event->attributes.freq)
		return event->attributes.sample_freq;
	return event__is_clock(event) ? SECOND / event->attributes.sample_period : 0;
}

u64 event__max_rate(void)
{
	long most = SECOND / EVENT_MIN_CLOCK_PERIOD;
	long rate = file__read_number("/proc/sys/kernel/perf_event_max_sample_rate", most);

	return CLAMP(rate, 1, most);
}

u32 event__max_kernel_frames(void)
{
	long frames =
		file__read_number("/proc/sys/kernel/perf_event_max_stack", ABI_MAX_KERNEL_FRAMES);

	return MIN(frames, ABI_MAX_KERNEL_FRAMES);
}
