#include "capture/sampler.h"

#include "base/clock.h"
#include "capture/procfs.h"

static void sampler__note(void *context, const struct change *change)
{
	struct sampler *sampler = context;
	struct change kept = *change;

	if (change->kind == CHANGE_MAP)
		kept.object = registry__open(sampler->registry, change);
	kept.text = change->text && !kept.object ? alloc__string(change->text) : NULL;
	vec__push(&sampler->changes, kept);
}

static void sampler__scan(struct sampler *sampler)
{
	CLEANUP(vec__free) u32_vec pids = { 0 };

	procfs__list_processes(&pids);
	vec__for_each(pid, &pids) {
		if (targets__include(sampler->targets, *pid))
			procfs__describe(*pid, sampler__note, sampler);
	}
}

struct error *sampler__open(struct sampler *sampler, const struct event_spec *event,
			    struct targets *targets, struct probe_options options)
{
	size_t ring_size = targets->online_cpus.len <= 32 ? 512 * KIB : 128 * KIB;

	*sampler =
		(struct sampler){ .event = event, .targets = targets, .registry = registry__new() };
	/* A target may map its code on a CPU that is not sampled. */
	vec__for_each(cpu, &targets->online_cpus) {
		bool sampled = u32_vec__has(&targets->sampled_cpus, *cpu);

		vec__extend_to(&sampler->cpus, sampler->cpus.len + 1);
		TRY(cpu_events__open(&vec__last(&sampler->cpus), *cpu, sampled ? event : NULL,
				     ring_size));
	}

	options.config = targets->config;
	options.cpus = vec__last(&targets->sampled_cpus) + 1;
	options.rate = event__rate(event);
	TRY(probe__load(&options, &sampler->probe));
	vec__for_each(events, &sampler->cpus) {
		if (events->sampler >= 0)
			TRY(probe__handle(sampler->probe, events->sampler));
	}

	targets__mark(targets, sampler->probe);
	/* What happened while we loaded is old news, and may have filled the rings. */
	vec__for_each(events, &sampler->cpus)
		cpu_events__take(events, &sampler->records);
	if (!targets->config.command_pid)
		sampler__scan(sampler);
	return NULL;
}

void sampler__close(struct sampler *sampler)
{
	vec__for_each(events, &sampler->cpus)
		cpu_events__close(events);
	vec__free(&sampler->cpus);
	probe__free(sampler->probe);
	changes__free(&sampler->changes);
	spill_assembler__free(&sampler->spills);
	registry__free(sampler->registry);
	vec__free(&sampler->records);
}

void sampler__enable(struct sampler *sampler, bool on)
{
	vec__for_each(events, &sampler->cpus)
		cpu_events__enable(events, on);
}

static void sampler__take_spill(void *assembler, const void *message, size_t size)
{
	spill_assembler__take(assembler, message, size);
}

static void sampler__take_notice(void *context, const void *message, size_t size)
{
	const struct abi_notice *notice = message;
	const char *bytes = (const char *)(notice + 1);
	struct sampler *sampler = context;

	size -= sizeof(*notice);
	if (notice->kind == ABI_NOTICE_FILLING) {
		sampler->filling = true;
		return;
	}

	bool module = notice->kind == ABI_NOTICE_MODULE;
	OWNED(free) char *text = module ? alloc__prefix(bytes, size) : join_arguments(bytes, size);
	sampler__note(sampler, &(struct change){ .kind = module ? CHANGE_MODULE : CHANGE_ARGUMENTS,
						 .pid = notice->pid,
						 .time = notice->time,
						 .text = text });
}

/*
 * The kernel throttles an event after so many interrupts without a tick. An idle CPU has no ticks,
 * so a clock is throttled there at any rate, and would miss the start of whatever runs next. That
 * throttle is lifted at once; one that protects the machine is left alone, and counted.
 */
static void sampler__throttle(struct sampler *sampler, struct cpu_events *events,
			      const struct perf_record *record)
{
	const struct change *at = &record->change;
	u64 rate = event__rate(sampler->event);

	if (record->type == PERF_RECORD_THROTTLE) {
		events->throttled_since =
			at->pid && targets__include(sampler->targets, at->pid) ? at->time : 0;
		if (event__is_clock(sampler->event) && rate <= event__max_rate() / 2)
			cpu_events__unthrottle(events, event__fixed_period(sampler->event));
	} else if (events->throttled_since) {
		/* Without a known rate, all that is sure is that one sample was on its way. */
		sampler->ledger.counts[LEDGER_THROTTLED] +=
			rate ? (at->time - events->throttled_since) * rate / SECOND : 1;
		events->throttled_since = 0;
	}
}

static bool sampler__wants(const struct sampler *sampler, const struct change *change)
{
	if (change->kind == CHANGE_KERNEL_CODE_ADDED || change->kind == CHANGE_KERNEL_CODE_REMOVED)
		return true;
	/* perf tells of a fork a moment before our hook marks the child. */
	if (change->kind == CHANGE_FORK && targets__include(sampler->targets, change->parent_pid))
		return true;
	/* Tasks outside our pid namespace have pid zero. */
	return change->pid && targets__include(sampler->targets, change->pid);
}

/* False if records were lost. */
static bool sampler__read_ring(struct sampler *sampler, struct cpu_events *events)
{
	bool whole = cpu_events__take(events, &sampler->records);
	struct cursor in = cursor__over(sampler->records.at, sampler->records.len);
	struct perf_record record;
	u64 lost_since = 0, last_time = 0;

	while (cursor__left(&in) && perf_record__next(&in, &record)) {
		if (record.is_change && sampler__wants(sampler, &record.change))
			sampler__note(sampler, &record.change);
		else if (record.type == PERF_RECORD_THROTTLE ||
			 record.type == PERF_RECORD_UNTHROTTLE)
			sampler__throttle(sampler, events, &record);
		else if (record.type == PERF_RECORD_LOST)
			lost_since = lost_since ?: last_time;
		last_time = record.change.time;
	}
	/* The kernel owns up to a loss only in front of its next record, which may be long in
	 * coming. */
	if (!whole)
		sampler__note(sampler, &(struct change){ .kind = CHANGE_LOST,
							 .time = (lost_since ?: last_time) + 1 });
	return whole;
}

void sampler__listen(struct sampler *sampler)
{
	bool whole = true;

	probe__read_ring(sampler->probe, PROBE_NOTICES, sampler__take_notice, sampler);
	vec__for_each(events, &sampler->cpus)
		whole &= sampler__read_ring(sampler, events);
	if (!whole) {
		sampler->ledger.counts[LEDGER_LOST_MAPPINGS]++;
		sampler__scan(sampler);
	}
}

/* How many more samples the events' own counts call for than the handler has seen. */
static u64 sampler__unsampled(const struct sampler *sampler, const struct ledger *total)
{
	const struct event_spec *event = sampler->event;
	u64 period = event__fixed_period(event), due = 0;
	u64 seen = total->counts[LEDGER_RUNS] + total->counts[LEDGER_THROTTLED] +
		   total->counts[LEDGER_UNSAMPLED];

	/* A clock runs on in the mode that it does not sample. */
	if (!period || (event__is_clock(event) && (event->user_only || event->kernel_only)))
		return 0;
	vec__for_each(events, &sampler->cpus)
		due += events->count / period;
	return due > seen ? due - seen : 0;
}

static int compare_times(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(((const struct change *)left)->time, ((const struct change *)right)->time);
}

static void sampler__read_spills(struct sampler *sampler)
{
	probe__read_ring(sampler->probe, PROBE_SPILLS, sampler__take_spill, &sampler->spills);
}

/*
 * Hands over the spills that have been read, and the changes from before now. Whatever caused one
 * of those was in its ring before it happened, and so is read here too; a later change might
 * overtake its cause on another CPU.
 */
static void sampler__hand_over(struct sampler *sampler, struct batch *batch)
{
	u64 now = clock__now();

	batch->spills = sampler->spills.whole;
	batch->bytes += sizeof(*batch) + sampler->spills.bytes;
	sampler->spills.whole = (spill_vec){ 0 };
	sampler->spills.bytes = 0;
	/* A spill's run is counted when it comes, which may be before its shard is drained. */
	sampler->ledger.counts[LEDGER_RUNS] += batch->spills.len;
	sampler->ledger.counts[LEDGER_SPILLED] += batch->spills.len;

	sampler__listen(sampler);
	vec__sort(&sampler->changes, compare_times, NULL);

	size_t ready = vec__partition_point(change, &sampler->changes, change->time <= now);
	if (ready) {
		vec__append(&batch->changes, sampler->changes.at, ready);
		vec__remove(&sampler->changes, 0, ready);
	}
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

struct batch *sampler__drain(struct sampler *sampler, u64 since)
{
	struct batch *batch =
		NEW(struct batch, .is_drain = true, .start = since, .end = clock__now());
	u64 *counts = sampler->ledger.counts;

	sampler->filling = false;
	vec__for_each(events, &sampler->cpus) {
		if (events->sampler < 0)
			continue;
		/* Before the drain, so that no sample is due that has yet to be taken. */
		events->count = cpu_events__count(events);

		struct drained drained = probe__drain(sampler->probe, events->cpu);
		counts[LEDGER_RUNS] += drained.runs - drained.spilled;
		counts[LEDGER_FILTERED] += drained.filtered;
		counts[LEDGER_NO_ROOM] += drained.no_room;
		batch->bytes += drained.log.len * sizeof(u64);
		if (drained.log.len)
			vec__push(&batch->logs, { events->cpu, drained.log });
	}
	sampler__read_spills(sampler);
	sampler__hand_over(sampler, batch);
	registry__sweep(sampler->registry, batch->end);

	batch->ledger = sampler->ledger;
	sampler->ledger = (struct ledger){ 0 };
	ledger__add(&sampler->total, &batch->ledger);
	batch->ledger.counts[LEDGER_UNSAMPLED] = sampler__unsampled(sampler, &sampler->total);
	sampler->total.counts[LEDGER_UNSAMPLED] += batch->ledger.counts[LEDGER_UNSAMPLED];
	return batch;
}
