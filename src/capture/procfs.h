/* What /proc says of the tasks that are there before we are. */
#pragma once

#include "base/vec.h"
#include "symbols/change.h"

struct task_status {
	u32 pid, parent_pid, threads;
	bool exited;
	/* In clock ticks since boot. */
	u64 start;
};

/* False if there is no such thread. */
bool procfs__status(u32 tid, struct task_status *status);
void procfs__list_processes(u32_vec *pids);

typedef void change_fn(void *context, const struct change *change);

/* Tells of a process's command line and code as the changes that would have made them. */
void procfs__describe(u32 pid, change_fn *take, void *context);

/* Arguments that each end with a NUL, as one line for the caller to free. */
char *join_arguments(const char *arguments, size_t size);
