/* What each thread of a perf.data file was called, and when. */
#pragma once

#include "formats/perf/sample.h"
#include "symbols/change.h"

/* A thread under one name. */
struct era {
	u64 since;
	/* When the thread was forked; zero if it was there before. */
	u64 start;
	/* Its name then and in the end; empty if it never got one. */
	string_id comm, last_comm;
	/* That of its last sample, if it has had one. */
	context_id context;
};

struct perf_task {
	KEY(u32 tid;)
	VEC(struct era) eras;
};

struct perf_cgroup {
	KEY(u64 id;)
	string_id path;
};

/* Set the first two, and leave the rest zero. */
struct perf_tasks {
	struct profile *profile;
	string_id host;
	TABLE(struct perf_cgroup) cgroups;
	TABLE(struct perf_task) tasks;
	/* The one that was asked about last, plus one. */
	u32 last;
};

void perf_tasks__free(struct perf_tasks *tasks);

/* All changes come first, in order; then perf_tasks__settle; then the questions. */
void perf_tasks__apply(struct perf_tasks *tasks, const struct change *change);
void perf_tasks__settle(struct perf_tasks *tasks);
context_id perf_tasks__context(struct perf_tasks *tasks, const struct perf_sample *sample,
			       u64 time);
