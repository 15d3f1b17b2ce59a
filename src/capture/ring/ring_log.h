/* Walks the samples of perf's ring, and writes them to logs as the BPF handler would have. */
#pragma once

#include "capture/ring/copied_sample.h"
#include "capture/ring/ring_tasks.h"
#include "formats/perf/stack_copy.h"

/* Set `tasks` up, and leave the rest zero. */
struct ring_log {
	struct ring_tasks tasks;
	struct copy_walker walker;
};

void ring_log__free(struct ring_log *writer);
/* The changes up to the sample's time must have been applied, and few after. */
void ring_log__add(struct ring_log *writer, const struct copied_sample *copy, u64_vec *log);
