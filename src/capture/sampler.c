#include "capture/sampler.h"

#include "base/clock.h"
#include "capture/procfs.h"
#include "capture/sweep.h"

/* The sooner the first spills of a burst are finished, the sooner their tables end it. */
#define SPILLS_AT_ONCE MIB

struct sampler {
	struct source source;
	struct probe *probe;
	VEC(struct event_sampler) events;
	struct spill_assembler spills;
	waited_vec waited;
};

static struct error *sampler__sweep(struct sampler *sampler)
{
	if (vec__last(&sampler->events).event->off_cpu &&
	    !sweep__take(sampler->probe, &sampler->waited, &sampler->spills))
		return error__new("cannot look for blocked threads: %m");
	return NULL;
}

/* The next one makes up for a sweep that fails, but there may be none: so it counts as a loss. */
static void sampler__sweep_or_count(struct sampler *sampler)
{
	OWNED(error__free) struct error *error = sampler__sweep(sampler);

	if (error)
		__atomic_fetch_add(&probe__event(sampler->probe, sampler->events.len - 1)->lost, 1,
				   __ATOMIC_RELAXED);
}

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

static void sampler__free(struct source *source)
{
	struct sampler *sampler = (void *)source;

	vec__for_each(event, &sampler->events)
		event_sampler__close(event);
	vec__free(&sampler->events);
	probe__free(sampler->probe);
	spill_assembler__free(&sampler->spills);
	vec__free(&sampler->waited);
	free(sampler);
}

static void sampler__descriptors(const struct source *source, u32_vec *fds)
{
	const struct sampler *sampler = (const void *)source;

	for (enum probe_ring ring = 0; ring < PROBE_RINGS; ring++)
		vec__push(fds, probe__ring_fd(sampler->probe, ring));
	vec__for_each(event, &sampler->events) {
		vec__for_each(cpu, &event->cpus) {
			if (cpu->ring.header)
				vec__push(fds, cpu->ring.fd);
		}
	}
}

static size_t sampler__ring_bytes(const struct source *source)
{
	size_t bytes = 0;

	vec__for_each(event, &((const struct sampler *)source)->events) {
		vec__for_each(cpu, &event->cpus)
			bytes += cpu->ring.size;
	}
	return bytes;
}

static void sampler__enable(struct source *source, bool on)
{
	struct sampler *sampler = (void *)source;

	vec__for_each(event, &sampler->events)
		event_sampler__enable(event, on);
	vec__for_each(cpu, &source->targets->sampled_cpus)
		seats__set_tracing(probe__seats(sampler->probe), *cpu, on);
	if (on)
		sampler__sweep_or_count(sampler);
}

static struct error *sampler__add_cpu(struct source *source, u32 cpu)
{
	struct sampler *sampler = (void *)source;

	if (cpu >= source->targets->cpu_limit)
		return error__new("it has no seat");
	seats__set_tracing(probe__seats(sampler->probe), cpu, source->enabled);
	vec__for_each(event, &sampler->events) {
		const struct event_sampler *leader = sampler__leader(sampler, event->event);

		TRY(event_sampler__add_cpu(event, cpu, leader == event ? NULL : leader));
	}
	return NULL;
}

static void sampler__take_notice(void *context, const void *message, size_t size)
{
	const struct abi_cgroup_notice *cgroup = message;
	const struct abi_notice *notice = message;
	const char *bytes = (const char *)(notice + 1);
	struct change change = { .pid = notice->pid, .time = notice->time };
	struct source *source = context;
	OWNED(free) char *text = NULL;

	if (notice->kind == ABI_NOTICE_MODULE) {
		change.kind = CHANGE_MODULE;
		text = alloc__prefix(bytes, size - sizeof(*notice));
	} else if (notice->kind == ABI_NOTICE_ARGUMENTS) {
		change.kind = CHANGE_ARGUMENTS;
		text = join_arguments(bytes, size - sizeof(*notice));
	} else if (notice->kind == ABI_NOTICE_CGROUP || notice->kind == ABI_NOTICE_HOME) {
		change.kind = notice->kind == ABI_NOTICE_HOME ? CHANGE_CGROUP_HOME : CHANGE_CGROUP;
		change.cgroup = cgroup->id;
		change.parent_cgroup = cgroup->parent;
		text = alloc__prefix(cgroup->name, cgroup->parent ? sizeof(cgroup->name) : 0);
	} else if (notice->kind == ABI_NOTICE_WAITED) {
		vec__append(&((struct sampler *)source)->waited,
			    &((const struct abi_waited_notice *)message)->waited, 1);
	}
	source->filling |= notice->kind == ABI_NOTICE_FILLING;
	change.text = text;
	if (text)
		tracker__note(&source->tracker, &change);
}

static void sampler__listen(struct source *source)
{
	struct sampler *sampler = (void *)source;

	/* Notices first: one that is waiting stands for all the mappings that come after it. */
	probe__read_ring(sampler->probe, PROBE_NOTICES, SIZE_MAX, sampler__take_notice, source);
	tracker__listen(&source->tracker);
	vec__for_each(event, &sampler->events)
		event_sampler__listen(event, source->targets);
}

static void take_spill(void *assembler, const void *message, size_t size)
{
	spill_assembler__take(assembler, message, size);
}

static void sampler__read_spills(struct sampler *sampler, size_t most)
{
	probe__read_ring(sampler->probe, PROBE_SPILLS, most, take_spill, &sampler->spills);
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

	sampler__listen(&sampler->source);
	tracker__hand_over(&sampler->source.tracker, now, &batch->changes);
}

static struct batch *sampler__spills(struct source *source)
{
	struct sampler *sampler = (void *)source;

	sampler__read_spills(sampler, SPILLS_AT_ONCE);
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

static void sampler__drain(struct source *source, struct batch *batch)
{
	struct sampler *sampler = (void *)source;
	OWNED(free)
	struct abi_tally *tallies = alloc__zeroed(sampler->events.len, sizeof(*tallies));

	/* First, so that the rows that it speaks of are in this drain. */
	sampler__sweep_or_count(sampler);
	/* Before the drain, so that no sample is due that has yet to be taken. */
	vec__for_each(event, &sampler->events)
		event_sampler__read_count(event);
	vec__for_each(cpu, &source->targets->sampled_cpus)
		sampler__drain_cpu(sampler, *cpu, batch, tallies);
	sampler__read_spills(sampler, SIZE_MAX);
	sampler__hand_over(sampler, batch);
	batch->waited = sampler->waited;
	sampler->waited = (waited_vec){ 0 };
	vec__for_each(event, &sampler->events)
		vec__push(&batch->ledgers, event_sampler__balance(event, tallies[event->number]));
}

static const struct source_methods bpf_methods = {
	sampler__free,	  sampler__descriptors, sampler__ring_bytes, sampler__enable,
	sampler__add_cpu, sampler__listen,	sampler__drain,	     sampler__spills,
};

struct error *sampler__open(event_vec *events, const struct tracepoints *formats,
			    struct targets *targets, struct probe_options options,
			    struct source **source, struct probe **probe)
{
	struct sampler *sampler = NEW(struct sampler, .source = { &bpf_methods, targets });

	*source = &sampler->source;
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
	options.cpus = targets->cpu_limit;
	TRY(probe__load(&options, &sampler->probe));
	vec__for_each(event, &sampler->events)
		TRY(event_sampler__attach(event, sampler->probe, formats));
	targets__mark(targets, probe__targets(sampler->probe));
	/* It makes room for the waits of the threads that are there. */
	TRY(sampler__sweep(sampler));
	TRY(tracker__open(&sampler->source.tracker, targets, NULL));
	*probe = sampler->probe;
	return NULL;
}
