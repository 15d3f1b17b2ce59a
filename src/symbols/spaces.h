/*
 * The address spaces of processes, over time. Changes come in time order; questions come later and
 * in any order, so what a change replaces is kept until it is pruned.
 */
#pragma once

#include "base/table.h"
#include "symbols/change.h"
#include "symbols/object.h"

struct mapping {
	u64 start, end;
	/* Where `start` is in the object. */
	u64 offset;
	struct object *object;
	u64 since, until;
	struct trampolines trampolines;
};

typedef VEC(struct mapping) mapping_vec;

/* A process from one fork or exec to the next. */
struct space {
	u64 since;
	/* When its mappings last changed; for ever, once they cannot be trusted or are over. */
	u64 changed;
	/* Spaces with one version have the same mappings. It has had this one since then. */
	u32 version;
	u64 version_since;
	/* Its leader has exited by then; and all its threads. Zero if they have not. */
	u64 exited, gone;
	/* NULL if it is not known. */
	char *cmdline;
	/* By address. They are the last of `store`, which has room before them too. */
	mapping_vec mappings, store;
	/* What was mapped over, in the order of that. */
	mapping_vec replaced;
	/* What had the pid before. */
	struct space *previous;
};

struct pid_space {
	KEY(u32 pid;)
	struct space *latest;
};

/* All zeroes is an empty one. */
struct spaces {
	TABLE(struct pid_space) pids;
	u32 last_version;
};

void spaces__free(struct spaces *spaces);
void spaces__apply(struct spaces *spaces, const struct change *change);

/*
 * Forgets what no question about `horizon` or later can need. Threads may outlive their leader, so
 * `gone_by` is asked, of each process whose leader has exited, for a time by which they all had; or
 * zero.
 */
void spaces__prune(struct spaces *spaces, u64 horizon, u64 (*gone_by)(u32 pid));

/* These give NULL for what is not known. The result lasts until the next change. */
const struct space *spaces__find(const struct spaces *spaces, u32 pid, u64 time);
const struct mapping *space__find(const struct space *space, u64 address, u64 time);

/* Whether `mappings` is all that the process has, and has had since `time`. */
static inline bool space__is_current(const struct space *space, u64 time)
{
	return space->changed <= time;
}

static inline u64 mapping__offset(const struct mapping *mapping, u64 address)
{
	return mapping->object->anonymous ? address : address - mapping->start + mapping->offset;
}
