#include "capture/source.h"

#include "base/clock.h"

void source__free(struct source *source)
{
	if (!source)
		return;
	tracker__close(&source->tracker);
	source->methods->free(source);
}

void source__descriptors(const struct source *source, u32_vec *fds)
{
	source->methods->descriptors(source, fds);
	perf_rings__descriptors(&source->tracker.rings, fds);
}

size_t source__ring_bytes(const struct source *source)
{
	return source->methods->ring_bytes(source) + perf_rings__bytes(&source->tracker.rings);
}

void source__enable(struct source *source, bool on)
{
	source->enabled = on;
	source->methods->enable(source, on);
}

void source__add_cpu(struct source *source, u32 cpu)
{
	OWNED(error__free) struct error *error = tracker__add_cpu(&source->tracker, cpu);

	if (!targets__add_cpu(source->targets, cpu))
		return;
	error = error ?: source->methods->add_cpu(source, cpu);
	source->cpus_missed += error != NULL;
}

struct batch *source__drain(struct source *source, u64 since)
{
	struct batch *batch =
		NEW(struct batch, .is_drain = true, .start = since, .end = clock__now());

	source->filling = false;
	source->methods->drain(source, batch);
	registry__sweep(source->tracker.registry, batch->end);
	jit_watch__sweep(&source->tracker.jits);

	/* These belong to no event, and go with the first. */
	u64 *counts = batch->ledgers.at[0].counts;
	counts[LEDGER_LOST_MAPPINGS] = source->tracker.losses - source->losses_told;
	counts[LEDGER_MISSED_CPUS] = source->cpus_missed;
	source->losses_told = source->tracker.losses;
	source->cpus_missed = 0;
	return batch;
}
