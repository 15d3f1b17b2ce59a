/* Adds batches to a profile: finds what each address meant at the time of its sample. */
#pragma once

#include "capture/batch.h"
#include "capture/task_names.h"
#include "formats/resolver.h"

/* Set `event_name` and `kernel`, which it then owns, and leave the rest zero. */
struct importer {
	const char *event_name;
	struct kernel_names *kernel;
	struct spaces spaces;

	/* These belong to one profile. */
	struct profile *profile;
	event_id event;
	struct resolver resolver;
	struct task_names tasks;
};

void importer__free(struct importer *importer);
void importer__set_profile(struct importer *importer, struct profile *profile);

/* Batches must come in order. Adds what the logs say to the batch's ledger. */
void importer__add(struct importer *importer, struct batch *batch);
