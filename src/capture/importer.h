/* Adds batches to a profile: finds what each address meant at the time of its sample. */
#pragma once

#include "capture/batch.h"
#include "capture/task_names.h"
#include "formats/resolver.h"

/* Set `event_name`, and `kernel` and `unwinder`, which it then owns; and leave the rest zero. */
struct importer {
	const char *event_name;
	bool timed_rows;
	struct kernel_names *kernel;
	struct unwinder *unwinder;
	struct spaces spaces;
	/* What waits for the next drain: by CPU, the spills that are finished; and the changes. */
	VEC(u64_vec) finished;
	change_vec changes;

	/* These belong to one profile. */
	struct profile *profile;
	event_id event;
	struct resolver resolver;
	struct task_names tasks;
};

void importer__free(struct importer *importer);
void importer__set_profile(struct importer *importer, struct profile *profile);

/* Batches must come in order. The profile grows only with a drain, whose ledger is completed. */
void importer__add(struct importer *importer, struct batch *batch);
