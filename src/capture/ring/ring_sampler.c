#include "capture/ring/ring_sampler.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "capture/ring/ring_event.h"
#include "capture/throttle.h"

/* A sample takes 64 KiB of it, whatever its stack does. */
#define MIN_RING_SIZE (128 * KIB)
#define MAX_RING_SIZE (8 * MIB)
#define MAX_RINGS_SIZE (256 * MIB)
/* Small records wait for the next sample. */
#define WATERMARK (4 * KIB)

struct opened_id {
	KEY(u64 id;)
	u32 event;
	struct throttle throttle;
};

struct ring_sampler {
	struct source source;
	struct scope scope;
	bool from_exec;
	VEC(struct ring_event) events;
	TABLE(struct opened_id) ids;
	perf_ring_vec rings;
	byte_vec records;
	/* What has been read, but not handed over; and its size. */
	copied_sample_vec copies;
	size_t bytes;
	/* A ring has been full since the last drain. */
	bool overflowed;
};

static void ring_sampler__free(struct source *source)
{
	struct ring_sampler *sampler = (void *)source;

	perf_rings__close(&sampler->rings);
	vec__for_each(event, &sampler->events)
		ring_event__free(event);
	vec__free(&sampler->events);
	table__free(&sampler->ids);
	vec__free(&sampler->records);
	copied_samples__free(&sampler->copies);
	scope__free(&sampler->scope);
	free(sampler);
}

static void ring_sampler__descriptors(const struct source *source, u32_vec *fds)
{
	perf_rings__descriptors(&((const struct ring_sampler *)source)->rings, fds);
}

static size_t ring_sampler__ring_bytes(const struct source *source)
{
	return perf_rings__bytes(&((const struct ring_sampler *)source)->rings);
}

static void enable_ring(const struct perf_ring *ring, bool on)
{
	vec__for_each(fd, &ring->joined)
		ioctl(*fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

static void ring_sampler__enable(struct source *source, bool on)
{
	struct ring_sampler *sampler = (void *)source;

	/* The kernel does it. Until then the command is still bpfprof. */
	if (on && sampler->from_exec)
		return;
	vec__for_each(ring, &sampler->rings)
		enable_ring(ring, on);
}

static struct error *ring_sampler__fill_ring(struct ring_sampler *sampler, struct perf_ring *ring)
{
	vec__for_each(event, &sampler->events) {
		vec__for_each(thread, &sampler->scope.threads) {
			u64 id = 0;

			if (thread->sampled && event__is_on(&event->spec, ring->cpu))
				TRY(ring_event__open(event, *thread, ring, &id));
			table__intern(&sampler->ids,
				      { .id = id, .event = event - sampler->events.at });
		}
	}
	return NULL;
}

static struct error *ring_sampler__add_cpu(struct source *source, u32 cpu)
{
	struct ring_sampler *sampler = (void *)source;
	struct perf_ring *ring = perf_rings__of(&sampler->rings, cpu);

	/* The events of threads outlast their CPU. */
	if (ring->header && !sampler->scope.machine_wide)
		return NULL;
	if (!ring->header) {
		TRY(event__open_ring(cpu, WATERMARK, &ring->fd));
		TRY(perf_ring__map(ring, sampler->rings.at[0].size));
	}
	TRY(ring_sampler__fill_ring(sampler, ring));
	enable_ring(ring, source->enabled);
	return NULL;
}

static struct ring_event *ring_sampler__event(struct ring_sampler *sampler, u64 id)
{
	const struct opened_id *known = table__find(&sampler->ids, { .id = id });

	return &sampler->events.at[known ? known->event : 0];
}

static void ring_sampler__take_sample(struct ring_sampler *sampler,
				      const struct perf_record *record, u32 cpu)
{
	struct ring_event *event = ring_sampler__event(
		sampler, perf_sample__id(record->body, &sampler->events.at[0].attr));
	u64 *counts = event->ledger.counts;
	struct perf_sample sample;

	counts[LEDGER_RUNS]++;
	/* Tasks outside our pid namespace have pid zero, as the idle task does in the first one. */
	if (!perf_sample__decode(&sample, record, &event->attr) ||
	    (!sample.pid && sampler->source.targets->config.pid_namespace)) {
		counts[LEDGER_FILTERED]++;
		return;
	}
	counts[LEDGER_SPILLED]++;
	sample.cpu = cpu;
	sampler->bytes += copied_samples__add(&sampler->copies, sample, event - sampler->events.at);
}

static void ring_sampler__take_throttle(struct ring_sampler *sampler, struct perf_record *record)
{
	perf_record__decode(record, sampler->events.at[0].attr.sample_type);

	struct opened_id *opened = table__entry(&sampler->ids, { .id = record->id });
	struct ring_event *event = &sampler->events.at[opened->event];
	/* A thread may sleep through most of a throttle: only one sample is sure to be lost. */
	event->ledger.counts[LEDGER_THROTTLED] +=
		sampler->scope.machine_wide
			? throttle__take(&opened->throttle, record, record->change.pid,
					 event__rate(&event->spec))
			: record->type == PERF_RECORD_THROTTLE;
}

static void ring_sampler__read(struct ring_sampler *sampler, struct perf_ring *ring)
{
	struct perf_record record;

	sampler->overflowed |= perf_ring__take(ring, &sampler->records) <= RING_SAMPLE_SIZE;
	for (struct cursor in = cursor__over(sampler->records.at, sampler->records.len);
	     perf_record__split(&in, &record);) {
		if (record.type == PERF_RECORD_SAMPLE) {
			ring_sampler__take_sample(sampler, &record, ring->cpu);
		} else if (record.type == PERF_RECORD_LOST) {
			struct ring_event *event =
				ring_sampler__event(sampler, cursor__u64(&record.body));

			event->told_lost += cursor__u64(&record.body);
		} else if (record.type == PERF_RECORD_THROTTLE ||
			   record.type == PERF_RECORD_UNTHROTTLE) {
			ring_sampler__take_throttle(sampler, &record);
		}
	}
}

static void ring_sampler__listen(struct source *source)
{
	struct ring_sampler *sampler = (void *)source;

	tracker__listen(&source->tracker);
	vec__for_each(ring, &sampler->rings) {
		if (sampler->bytes < MAX_RINGS_SIZE || !source->enabled)
			ring_sampler__read(sampler, ring);
	}
}

static int compare_times(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(((const struct copied_sample *)left)->sample.time,
		       ((const struct copied_sample *)right)->sample.time);
}

/* Hands over the samples that have been read, and the changes up to the last of them. */
static void ring_sampler__hand_over(struct ring_sampler *sampler, struct batch *batch, u64 until)
{
	vec__sort(&sampler->copies, compare_times, NULL);
	batch->copies = sampler->copies;
	batch->bytes += sizeof(*batch) + sampler->bytes;
	sampler->copies = (copied_sample_vec){ 0 };
	sampler->bytes = 0;
	tracker__listen(&sampler->source.tracker);
	tracker__hand_over(&sampler->source.tracker,
			   batch->copies.len ? MAX(until, vec__last(&batch->copies).sample.time)
					     : until,
			   &batch->changes);
}

static struct batch *ring_sampler__unwalked(struct source *source)
{
	struct ring_sampler *sampler = (void *)source;

	if (!sampler->copies.len)
		return NULL;

	struct batch *batch = alloc__zeroed(1, sizeof(*batch));
	ring_sampler__hand_over(sampler, batch, 0);
	return batch;
}

static void ring_sampler__drain(struct source *source, struct batch *batch)
{
	struct ring_sampler *sampler = (void *)source;

	vec__for_each(ring, &sampler->rings)
		ring_sampler__read(sampler, ring);
	ring_sampler__hand_over(sampler, batch, batch->end);
	vec__for_each(event, &sampler->events)
		vec__push(&batch->ledgers, ring_event__balance(event, sampler->overflowed));
	sampler->overflowed = false;
}

static const struct source_methods ring_methods = {
	ring_sampler__free,   ring_sampler__descriptors, ring_sampler__ring_bytes,
	ring_sampler__enable, ring_sampler__add_cpu,	 ring_sampler__listen,
	ring_sampler__drain,  ring_sampler__unwalked,
};

static char *scope__limits(const struct scope *scope)
{
	OWNED(free)
	char *processes =
		scope->taken
			? alloc__format(", only %zu of the %zu processes and their descendants",
					scope->taken, scope->taken + scope->refused)
			: alloc__string("");

	return alloc__format("stacks up to 64 KB%s%s", scope->kernel ? "" : ", user code only",
			     processes);
}

struct error *ring_sampler__open(event_vec *events, struct targets *targets, bool delayed,
				 struct source **source, char **limits)
{
	struct ring_sampler *sampler =
		NEW(struct ring_sampler, .source = { &ring_methods, targets },
		    .from_exec = targets->config.command_pid && !delayed);
	size_t most = MAX_RING_SIZE;

	*source = &sampler->source;
	targets__mark(targets, NULL);
	TRY(scope__find(&sampler->scope, targets));
	vec__extend_to(&sampler->events, events->len);
	for (size_t i = 0; i < events->len; i++)
		TRY(ring_event__init(&sampler->events.at[i], &events->at[i], &sampler->scope,
				     sampler->from_exec));

	TRY(tracker__open(&sampler->source.tracker, targets, &sampler->scope));
	vec__for_each(cpu, &targets->sampled_cpus)
		TRY(event__open_ring(*cpu, WATERMARK, &perf_rings__of(&sampler->rings, *cpu)->fd));
	while (most > MIN_RING_SIZE && most * sampler->rings.len > MAX_RINGS_SIZE)
		most /= 2;
	TRY(perf_rings__map(&sampler->rings, MIN_RING_SIZE, most));
	vec__for_each(ring, &sampler->rings)
		TRY(ring_sampler__fill_ring(sampler, ring));
	*limits = scope__limits(&sampler->scope);
	return NULL;
}
