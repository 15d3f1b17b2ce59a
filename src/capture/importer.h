/* Adds batches to a profile: finds what each address meant at the time of its sample. */
#pragma once

#include "capture/batch.h"
#include "capture/events/event.h"
#include "capture/ring/ring_log.h"
#include "capture/task_names.h"
#include "capture/waits.h"
#include "formats/resolver.h"
#include "formats/tracepoints.h"

/* Set the first six members, and leave the rest zero. It then owns those that are not const. */
struct importer {
	const event_vec *events;
	struct tracepoints *formats;
	bool timed_rows;
	struct kernel_names *kernel;
	/* With BPF there is the first of these, and without it the second. */
	struct unwinder *unwinder;
	struct ring_log *ring;
	struct spaces spaces;
	struct cgroup_names cgroups;
	/* What waits for the next drain: by CPU, the spills that are finished; and the changes. */
	VEC(u64_vec) finished;
	change_vec changes;

	/* These belong to one profile. */
	struct profile *profile;
	/* By the number of the event. */
	VEC(event_id) event_ids;
	struct resolver resolver;
	struct task_names tasks;
	struct waits waits;
};

/* A tracepoints_function_fn, whose context is the importer. */
const char *importer__function(void *context, u64 *address);

void importer__free(struct importer *importer);
void importer__set_profile(struct importer *importer, struct profile *profile);

/* Batches must come in order. The profile grows only with a drain, whose ledgers are completed. */
void importer__add(struct importer *importer, struct batch *batch);
