/* The machine's cgroups, as /proc and their file systems show them. Versions 1 and 2 may be mixed.
 */
#pragma once

#include "abi.h"
#include "base/error.h"
#include "base/vec.h"

/* The hierarchies that may say where a task is, the most telling first. */
struct abi_hierarchies cgroups__hierarchies(void);
/* The path of a process's cgroup, for the caller to free; or NULL. */
char *cgroups__path_of(u32 pid, const struct abi_hierarchies *hierarchies);

struct cgroup_target {
	/* An ABI_CGROUP_ID. */
	u64 id;
	u32 hierarchy;
	/* For the caller to free. */
	char *folder;
};

/*
 * Finds a cgroup by its folder, by its path in a hierarchy, or by the start of a container's id.
 * `hierarchy` is the only one to look in, unless that is negative.
 */
__must_check struct error *cgroups__find(const char *name, s64 hierarchy,
					 struct cgroup_target *found);
/* Appends the processes in a cgroup and in its descendants. */
void cgroups__list_processes(const char *folder, u32_vec *pids);
