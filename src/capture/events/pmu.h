/* The PMUs that sysfs describes: their types, their CPUs, the terms they take and the events they
 * name. */
#pragma once

#include <linux/perf_event.h>

#include "base/error.h"
#include "base/vec.h"

#define PMU_ROOT "/sys/bus/event_source/devices"

struct pmu {
	char *path;
	/* The end of the path. */
	const char *name;
	u32 type;
	/* Empty if it is on every CPU. */
	u32_vec cpus;
};

typedef VEC(struct pmu) pmu_vec;

/* Appends the PMUs under `root` whose names match a glob, and that have `file`. */
void pmus__find(pmu_vec *pmus, const char *root, const char *names, const char *file);
/* One for each kind of core, if there are several kinds; otherwise none. */
void pmus__find_hybrid(pmu_vec *pmus, const char *root);
void pmus__free(pmu_vec *pmus);

/* Whether it could be that of a PMU, a term or an event: it is then safe in a path and a glob. */
bool pmu__is_name(const char *text);

/* The terms that one of its events stands for, for the caller to free; or NULL. */
char *pmu__alias(const struct pmu *pmu, const char *name);
void pmu__list_aliases(const struct pmu *pmu, string_vec *names);

bool pmu__has_term(const struct pmu *pmu, const char *term);
/* Puts a value in the bits that a term of its own stands for. */
__must_check struct error *pmu__set_term(const struct pmu *pmu, const char *term, u64 value,
					 struct perf_event_attr *attributes);
/* The word that config, config1 or config2 names; or NULL. */
__u64 *attributes__config(struct perf_event_attr *attributes, const char *name);
