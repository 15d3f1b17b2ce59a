#include "capture/event_sampler.h"

#include "base/file.h"
#include "capture/events/open.h"
#include "capture/traces.h"

enum probe_handler event__handler(const struct event_spec *event)
{
	return event->off_cpu		     ? PROBE_SWITCH
	       : event__is_tracepoint(event) ? PROBE_TRACEPOINT
	       : event->fields		     ? PROBE_WITH_FIELDS
					     : PROBE_PLAIN;
}

static int event_sampler__fd(const struct event_sampler *sampler, u32 wanted)
{
	vec__for_each(cpu, &sampler->cpus) {
		if (cpu->ring.cpu == wanted)
			return cpu->ring.fd;
	}
	return -1;
}

struct error *event_sampler__open(struct event_sampler *sampler, struct event_spec *event,
				  u32 number, const u32_vec *cpus,
				  const struct event_sampler *leader)
{
	*sampler = (struct event_sampler){ .event = event, .number = number, .tracepoint = -1 };
	if (event__is_tracepoint(event))
		return event__open(event, cpus->at[0], -1, &sampler->tracepoint);
	vec__for_each(cpu, cpus) {
		if (!event__is_on(event, *cpu))
			continue;
		vec__extend_to(&sampler->cpus, sampler->cpus.len + 1);
		TRY(cpu_sampler__open(&vec__last(&sampler->cpus), *cpu, event,
				      leader ? event_sampler__fd(leader, *cpu) : -1));
	}
	return NULL;
}

void event_sampler__close(struct event_sampler *sampler)
{
	vec__for_each(cpu, &sampler->cpus)
		cpu_sampler__close(cpu);
	vec__free(&sampler->cpus);
	fd__close(&sampler->tracepoint);
}

struct error *event_sampler__attach(struct event_sampler *sampler, struct probe *probe,
				    const struct tracepoints *formats)
{
	enum probe_handler handler = event__handler(sampler->event);

	sampler->probe = probe;
	*probe__event(probe, sampler->number) = event__for_handlers(sampler->event, formats);
	if (handler == PROBE_TRACEPOINT) {
		TRY(error__wrap(probe__attach(probe, handler, sampler->number, sampler->tracepoint),
				"cannot sample %s", sampler->event->name));
		/* The attachment holds it now. */
		fd__close(&sampler->tracepoint);
	}
	vec__for_each(cpu, &sampler->cpus)
		TRY(probe__attach(probe, handler, sampler->number, cpu->ring.fd));
	return NULL;
}

struct error *event_sampler__add_cpu(struct event_sampler *sampler, u32 number,
				     const struct event_sampler *leader)
{
	if (event__is_tracepoint(sampler->event) || !event__is_on(sampler->event, number))
		return NULL;
	vec__for_each(cpu, &sampler->cpus) {
		if (cpu->ring.cpu == number) {
			sampler->retired += cpu_sampler__due(cpu);
			cpu_sampler__close(cpu);
		}
	}
	vec__retain(cpu, &sampler->cpus, cpu->ring.cpu != number);
	vec__extend_to(&sampler->cpus, sampler->cpus.len + 1);

	struct cpu_sampler *cpu = &vec__last(&sampler->cpus);
	TRY(cpu_sampler__open(cpu, number, sampler->event,
			      leader ? event_sampler__fd(leader, number) : -1));
	TRY(probe__attach(sampler->probe, event__handler(sampler->event), sampler->number,
			  cpu->ring.fd));
	cpu_sampler__enable(cpu, sampler->enabled);
	return NULL;
}

/* Enters the hits that the kernel has skipped since the last call, if they were to be sampled. */
static void event_sampler__count_skipped(struct event_sampler *sampler)
{
	u64 skipped = probe__skipped(sampler->probe, sampler->number) /
		      event__fixed_period(sampler->event);

	if (sampler->enabled)
		sampler->ledger.counts[LEDGER_UNSAMPLED] += skipped - sampler->skipped;
	sampler->skipped = skipped;
}

void event_sampler__enable(struct event_sampler *sampler, bool on)
{
	if (event__is_tracepoint(sampler->event))
		event_sampler__count_skipped(sampler);
	sampler->enabled = on;
	vec__for_each(cpu, &sampler->cpus)
		cpu_sampler__enable(cpu, on);
}

void event_sampler__listen(struct event_sampler *sampler, const struct targets *targets)
{
	vec__for_each(cpu, &sampler->cpus)
		sampler->ledger.counts[LEDGER_THROTTLED] += cpu_sampler__throttled(cpu, targets);
}

void event_sampler__read_count(struct event_sampler *sampler)
{
	if (event__is_tracepoint(sampler->event))
		event_sampler__count_skipped(sampler);
	sampler->due = sampler->retired;
	vec__for_each(cpu, &sampler->cpus)
		sampler->due += cpu_sampler__due(cpu);
}

struct ledger event_sampler__balance(struct event_sampler *sampler, struct abi_tally tally)
{
	u64 lost = __atomic_exchange_n(&probe__event(sampler->probe, sampler->number)->lost, 0,
				       __ATOMIC_RELAXED);
	struct ledger ledger = sampler->ledger;
	const u64 *total = sampler->total.counts;
	u64 *counts = ledger.counts;

	counts[LEDGER_RUNS] += tally.runs - tally.spilled + lost;
	counts[LEDGER_FILTERED] = tally.filtered;
	counts[LEDGER_NO_ROOM] = tally.no_room + lost;

	u64 seen = total[LEDGER_RUNS] + total[LEDGER_THROTTLED] + total[LEDGER_UNSAMPLED] +
		   counts[LEDGER_RUNS] + counts[LEDGER_THROTTLED];
	counts[LEDGER_UNSAMPLED] += sampler->due - MIN(sampler->due, seen);
	ledger__add(&sampler->total, &ledger);
	sampler->ledger = (struct ledger){ 0 };
	return ledger;
}
