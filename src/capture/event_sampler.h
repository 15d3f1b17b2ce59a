/* One event, on all the CPUs that it is sampled on, and its ledger. */
#pragma once

#include "capture/cpu_sampler.h"
#include "capture/probe.h"
#include "formats/tracepoints.h"

struct event_sampler {
	struct event_spec *event;
	u32 number;
	struct probe *probe;
	/* A tracepoint has none, but one event that is never enabled: it only holds the handler. */
	VEC(struct cpu_sampler) cpus;
	int tracepoint;

	bool enabled;
	/* Since the start, in samples: what its count calls for, or a tracepoint's skipped hits. */
	u64 due, skipped;
	/* The part of `due` from events that have been closed. */
	u64 retired;
	/* Since the last drain, and before it. */
	struct ledger ledger, total;
};

enum probe_handler event__handler(const struct event_spec *event);

/* `leader` is that of its group, or NULL. It must be closed even after a failure. */
__must_check struct error *event_sampler__open(struct event_sampler *sampler,
					       struct event_spec *event, u32 number,
					       const u32_vec *cpus,
					       const struct event_sampler *leader);
void event_sampler__close(struct event_sampler *sampler);
__must_check struct error *event_sampler__attach(struct event_sampler *sampler, struct probe *probe,
						 const struct tracepoints *formats);

/* Opens and attaches it anew on a CPU that has come online. */
__must_check struct error *event_sampler__add_cpu(struct event_sampler *sampler, u32 cpu,
						  const struct event_sampler *leader);

void event_sampler__enable(struct event_sampler *sampler, bool on);
/* Takes in the news of throttling. */
void event_sampler__listen(struct event_sampler *sampler, const struct targets *targets);

/* For each drain: the first before it, and the second after, which closes its ledger. */
void event_sampler__read_count(struct event_sampler *sampler);
struct ledger event_sampler__balance(struct event_sampler *sampler, struct abi_tally tally);
