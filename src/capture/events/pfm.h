/* The events of this model of CPU by their maker's names, which libpfm4 knows. */
#pragma once

#include <linux/perf_event.h>

#include "base/error.h"

struct pfm;

__must_check struct error *pfm__open(struct pfm **pfm);
void pfm__close(struct pfm *pfm);

/*
 * Fills in the attributes of [PMU::]EVENT[:UNIT MASK]...[:MODIFIER]... Returns false if it cannot;
 * `*objection` is then what is wrong with the rest, or NULL if there is no such event.
 */
bool pfm__encode(struct pfm *pfm, const char *name, struct perf_event_attr *attributes,
		 const char **objection);

typedef void pfm_event_fn(void *context, const char *name, const char *description);

/* Calls `take` for each event and unit mask of this machine's cores. */
void pfm__list(struct pfm *pfm, pfm_event_fn *take, void *context);
