/* What /proc says of the tasks that are there before we are. */
#pragma once

#include "base/vec.h"
#include "symbols/change.h"

struct task_status {
	u32 pid, parent_pid, threads, uid;
	bool exited;
	/* In clock ticks since boot. */
	u64 start;
};

/* False if there is no such thread. */
bool procfs__status(u32 tid, struct task_status *status);
void procfs__list_processes(u32_vec *pids);
void procfs__list_threads(u32 pid, u32_vec *tids);
/* `comm` has room for ABI_COMM_SIZE. False if there is no such thread. */
bool procfs__comm(u32 tid, char *comm);
/* As one line, for the caller to free; or NULL. */
char *procfs__arguments(u32 tid);
/* The inode of our namespace of that kind; zero if that is `initial`. */
u32 procfs__namespace(const char *kind, u32 initial);

typedef void change_fn(void *context, const struct change *change);

/* Tells of a process's command line and code as the changes that would have made them. False if
 * those are hidden from us. */
bool procfs__describe(u32 pid, change_fn *take, void *context);

/* Arguments that each end with a NUL, as one line for the caller to free. */
char *join_arguments(const char *arguments, size_t size);
