/* The paths of the cgroups that samples are in, put together from what the kernel tells of each. */
#pragma once

#include "profile/profile.h"
#include "symbols/change.h"

struct cgroup_name {
	KEY(u64 id;)
	/* Zero for a root, whose name is its whole path. */
	u64 parent;
	char *name;
	/* When it was last told of. */
	u64 time;
	/* It is a root of our own namespace, which the paths of those below it start from. */
	bool is_home;
	/* In the present profile, once it has been asked for. */
	string_id path;
};

/* All zeroes is an empty one. */
struct cgroup_names {
	TABLE(struct cgroup_name) known;
};

void cgroup_names__free(struct cgroup_names *names);
void cgroup_names__apply(struct cgroup_names *names, const struct change *change);
/* Forgets the paths, and the cgroups that have had no samples for long before `horizon`. */
void cgroup_names__prune(struct cgroup_names *names, u64 horizon);

/* Empty if it is not known. */
string_id cgroup_names__path(struct cgroup_names *names, u64 id, struct profile *profile);
