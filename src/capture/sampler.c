#include "capture/sampler.h"

#include "base/clock.h"
#include "capture/procfs.h"

/* Software events need no counter, so their group means nothing. Each kind of core has its own. */
static const struct event_sampler *sampler__leader(const struct sampler *sampler,
						   const struct event_spec *event)
{
	vec__for_each(other, &sampler->events) {
		if (event->group && other->event->group == event->group &&
		    event__is_hardware(event) && event__is_hardware(other->event) &&
		    (!event->cpus.len || event__is_on(other->event, event->cpus.at[0])))
			return other;
	}
	return NULL;
}

struct error *sampler__open(struct sampler *sampler, event_vec *events,
			    const struct tracepoints *formats, struct targets *targets,
			    struct probe_options options)
{
	*sampler = (struct sampler){ .targets = targets };
	vec__reserve(&sampler->events, events->len);
	vec__for_each(event, events) {
		const struct event_sampler *leader = sampler__leader(sampler, event);

		TRY(event_sampler__open(&sampler->events.at[sampler->events.len++], event,
					event - events->at, &targets->sampled_cpus, leader));
		options.uses[event__handler(event)] = true;
		options.rate += event__rate(event);
		options.bursts |= !event__rate(event);
	}

	options.config = targets->config;
	options.config.events = events->len;
	options.cpus = vec__last(&targets->sampled_cpus) + 1;
	TRY(probe__load(&options, &sampler->probe));
	vec__for_each(event, &sampler->events)
		TRY(event_sampler__attach(event, sampler->probe, formats));
	targets__mark(targets, sampler->probe);
	return tracker__open(&sampler->tracker, targets);
}

void sampler__close(struct sampler *sampler)
{
	vec__for_each(event, &sampler->events)
		event_sampler__close(event);
	vec__free(&sampler->events);
	tracker__close(&sampler->tracker);
	probe__free(sampler->probe);
	spill_assembler__free(&sampler->spills);
}

void sampler__descriptors(const struct sampler *sampler, u32_vec *fds)
{
	for (enum probe_ring ring = 0; ring < PROBE_RINGS; ring++)
		vec__push(fds, probe__ring_fd(sampler->probe, ring));
	vec__for_each(event, &sampler->events) {
		vec__for_each(cpu, &event->cpus)
			vec__push(fds, cpu->ring.fd);
	}
	vec__for_each(ring, &sampler->tracker.rings)
		vec__push(fds, ring->fd);
}

size_t sampler__ring_bytes(const struct sampler *sampler)
{
	size_t bytes = 0;

	vec__for_each(event, &sampler->events) {
		vec__for_each(cpu, &event->cpus)
			bytes += cpu->ring.size;
	}
	vec__for_each(ring, &sampler->tracker.rings)
		bytes += ring->size;
	return bytes;
}

void sampler__enable(struct sampler *sampler, bool on)
{
	vec__for_each(event, &sampler->events)
		event_sampler__enable(event, on);
	vec__for_each(cpu, &sampler->targets->sampled_cpus)
		seats__set_tracing(probe__seats(sampler->probe), *cpu, on);
}

static void sampler__take_notice(void *context, const void *message, size_t size)
{
	const struct abi_notice *notice = message;
	const char *bytes = (const char *)(notice + 1);
	struct sampler *sampler = context;
	bool module = notice->kind == ABI_NOTICE_MODULE;

	sampler->filling |= notice->kind == ABI_NOTICE_FILLING;
	if (!module && notice->kind != ABI_NOTICE_ARGUMENTS)
		return;
	size -= sizeof(*notice);

	OWNED(free) char *text = module ? alloc__prefix(bytes, size) : join_arguments(bytes, size);
	tracker__note(&sampler->tracker,
		      &(struct change){ .kind = module ? CHANGE_MODULE : CHANGE_ARGUMENTS,
					.pid = notice->pid,
					.time = notice->time,
					.text = text });
}

void sampler__listen(struct sampler *sampler)
{
	/* Notices first: one that is waiting stands for all the mappings that come after it. */
	probe__read_ring(sampler->probe, PROBE_NOTICES, sampler__take_notice, sampler);
	tracker__listen(&sampler->tracker);
	vec__for_each(event, &sampler->events)
		event_sampler__listen(event, sampler->targets);
}

static void take_spill(void *assembler, const void *message, size_t size)
{
	spill_assembler__take(assembler, message, size);
}

static void sampler__read_spills(struct sampler *sampler)
{
	probe__read_ring(sampler->probe, PROBE_SPILLS, take_spill, &sampler->spills);
}

/* Hands over the spills that have been read, and the changes up to now. */
static void sampler__hand_over(struct sampler *sampler, struct batch *batch)
{
	u64 now = clock__now();

	batch->spills = sampler->spills.whole;
	batch->bytes += sizeof(*batch) + sampler->spills.bytes;
	sampler->spills.whole = (spill_vec){ 0 };
	sampler->spills.bytes = 0;
	/* A spill's run is counted when it comes, which may be before its shard is drained. */
	vec__for_each(spill, &batch->spills) {
		u64 *counts = sampler->events.at[spill__sample(spill)->row.event].ledger.counts;

		counts[LEDGER_RUNS]++;
		counts[LEDGER_SPILLED]++;
	}

	sampler__listen(sampler);
	tracker__hand_over(&sampler->tracker, now, &batch->changes);
}

struct batch *sampler__spills(struct sampler *sampler)
{
	sampler__read_spills(sampler);
	if (!sampler->spills.whole.len)
		return NULL;

	struct batch *batch = alloc__zeroed(1, sizeof(*batch));
	sampler__hand_over(sampler, batch);
	return batch;
}

static void sampler__drain_cpu(struct sampler *sampler, u32 cpu, struct batch *batch,
			       struct abi_tally *tallies)
{
	const struct seats *seats = probe__seats(sampler->probe);

	for (u32 i = 0; i < seats->config->seats; i++) {
		u64_vec log = seats__drain(seats, cpu * seats->config->seats + i, tallies);

		batch->bytes += log.len * sizeof(u64);
		if (log.len)
			vec__push(&batch->logs, { cpu, log });
	}
}

struct batch *sampler__drain(struct sampler *sampler, u64 since)
{
	struct batch *batch =
		NEW(struct batch, .is_drain = true, .start = since, .end = clock__now());
	OWNED(free)
	struct abi_tally *tallies = alloc__zeroed(sampler->events.len, sizeof(*tallies));

	sampler->filling = false;
	/* Before the drain, so that no sample is due that has yet to be taken. */
	vec__for_each(event, &sampler->events)
		event_sampler__read_count(event);
	vec__for_each(cpu, &sampler->targets->sampled_cpus)
		sampler__drain_cpu(sampler, *cpu, batch, tallies);
	sampler__read_spills(sampler);
	sampler__hand_over(sampler, batch);
	registry__sweep(sampler->tracker.registry, batch->end);

	/* News of mappings belongs to no event, and goes with the first. */
	sampler->events.at[0].ledger.counts[LEDGER_LOST_MAPPINGS] =
		sampler->tracker.losses - sampler->events.at[0].total.counts[LEDGER_LOST_MAPPINGS];
	vec__for_each(event, &sampler->events)
		vec__push(&batch->ledgers, event_sampler__balance(event, tallies[event->number]));
	return batch;
}
