#include "capture/sampler.h"

#include "base/clock.h"
#include "capture/procfs.h"

struct error *sampler__open(struct sampler *sampler, const struct event_spec *event,
			    struct targets *targets, struct probe_options options)
{
	*sampler = (struct sampler){ .targets = targets };
	vec__for_each(cpu, &targets->sampled_cpus) {
		vec__extend_to(&sampler->cpus, sampler->cpus.len + 1);
		TRY(cpu_sampler__open(&vec__last(&sampler->cpus), *cpu, event));
	}

	options.config = targets->config;
	options.cpus = vec__last(&targets->sampled_cpus) + 1;
	options.rate = event__rate(event);
	TRY(probe__load(&options, &sampler->probe));
	vec__for_each(cpu, &sampler->cpus)
		TRY(probe__handle(sampler->probe, cpu->ring.fd));
	targets__mark(targets, sampler->probe);
	return tracker__open(&sampler->tracker, targets);
}

void sampler__close(struct sampler *sampler)
{
	vec__for_each(cpu, &sampler->cpus)
		cpu_sampler__close(cpu);
	vec__free(&sampler->cpus);
	tracker__close(&sampler->tracker);
	probe__free(sampler->probe);
	spill_assembler__free(&sampler->spills);
}

void sampler__descriptors(const struct sampler *sampler, u32_vec *fds)
{
	for (enum probe_ring ring = 0; ring < PROBE_RINGS; ring++)
		vec__push(fds, probe__ring_fd(sampler->probe, ring));
	vec__for_each(cpu, &sampler->cpus)
		vec__push(fds, cpu->ring.fd);
	vec__for_each(ring, &sampler->tracker.rings)
		vec__push(fds, ring->fd);
}

size_t sampler__ring_bytes(const struct sampler *sampler)
{
	size_t bytes = 0;

	vec__for_each(cpu, &sampler->cpus)
		bytes += cpu->ring.size;
	vec__for_each(ring, &sampler->tracker.rings)
		bytes += ring->size;
	return bytes;
}

void sampler__enable(struct sampler *sampler, bool on)
{
	vec__for_each(cpu, &sampler->cpus)
		cpu_sampler__enable(cpu, on);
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
	vec__for_each(cpu, &sampler->cpus)
		sampler->ledger.counts[LEDGER_THROTTLED] +=
			cpu_sampler__throttled(cpu, sampler->targets);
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
	sampler->ledger.counts[LEDGER_RUNS] += batch->spills.len;
	sampler->ledger.counts[LEDGER_SPILLED] += batch->spills.len;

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

/* Closes the ledger of a drain. `due` is what the events' own counts call for since the start. */
static struct ledger sampler__balance(struct sampler *sampler, u64 due)
{
	struct ledger ledger = sampler->ledger;
	const u64 *total = sampler->total.counts;
	u64 *counts = ledger.counts;
	u64 seen = total[LEDGER_RUNS] + total[LEDGER_THROTTLED] + total[LEDGER_UNSAMPLED] +
		   counts[LEDGER_RUNS] + counts[LEDGER_THROTTLED];

	counts[LEDGER_UNSAMPLED] = due - MIN(due, seen);
	counts[LEDGER_LOST_MAPPINGS] = sampler->tracker.losses - total[LEDGER_LOST_MAPPINGS];
	ledger__add(&sampler->total, &ledger);
	sampler->ledger = (struct ledger){ 0 };
	return ledger;
}

struct batch *sampler__drain(struct sampler *sampler, u64 since)
{
	struct batch *batch =
		NEW(struct batch, .is_drain = true, .start = since, .end = clock__now());
	u64 *counts = sampler->ledger.counts, due = 0;

	sampler->filling = false;
	vec__for_each(cpu, &sampler->cpus) {
		/* Before the drain, so that no sample is due that has yet to be taken. */
		due += cpu_sampler__due(cpu);

		struct drained drained = probe__drain(sampler->probe, cpu->cpu);
		counts[LEDGER_RUNS] += drained.runs - drained.spilled;
		counts[LEDGER_FILTERED] += drained.filtered;
		counts[LEDGER_NO_ROOM] += drained.no_room;
		batch->bytes += drained.log.len * sizeof(u64);
		if (drained.log.len)
			vec__push(&batch->logs, { cpu->cpu, drained.log });
	}
	sampler__read_spills(sampler);
	sampler__hand_over(sampler, batch);
	registry__sweep(sampler->tracker.registry, batch->end);
	batch->ledger = sampler__balance(sampler, due);
	return batch;
}
