#include "capture/ring/ring_tasks.h"

#include <stdio.h>

#include "capture/cgroups.h"
#include "capture/procfs.h"

#define DRAINS_KEPT 2

void ring_tasks__free(struct ring_tasks *tasks)
{
	table__free(&tasks->known);
}

static const char *ring_task__comm(const struct ring_task *task, u64 time)
{
	return time < task->renamed && *task->old_comm ? task->old_comm : task->comm;
}

void ring_tasks__apply(struct ring_tasks *tasks, const struct change *change)
{
	struct ring_task *task;

	if (change->kind == CHANGE_FORK) {
		const struct ring_task *process =
			table__find(&tasks->known, { .tid = change->parent_pid });
		const struct ring_task *parent =
			table__find(&tasks->known, { .tid = change->parent_tid });
		struct ring_task child = { .tid = change->tid,
					   .start = change->time,
					   .cgroup = process ? process->cgroup : 0 };

		if (parent)
			memcpy(child.comm, parent->comm, sizeof(child.comm));
		task = table__find(&tasks->known, child);
		if (task)
			*task = child;
		else
			table__intern(&tasks->known, child);
	} else if ((change->kind == CHANGE_RENAME || change->kind == CHANGE_EXEC) && change->text) {
		task = table__entry(&tasks->known, { .tid = change->tid });
		memcpy(task->old_comm, task->comm, sizeof(task->comm));
		strncpy(task->comm, change->text, sizeof(task->comm) - 1);
		task->renamed = change->time;
		task->drains_gone = 0;
		task->cgroup_is_fresh = false;
	} else if (change->kind == CHANGE_EXIT &&
		   (task = table__find(&tasks->known, { .tid = change->tid }))) {
		task->drains_gone = 1;
	}
}

void ring_tasks__end_drain(struct ring_tasks *tasks)
{
	vec__for_each(task, &tasks->known) {
		task->cgroup_is_fresh = false;
		/* A process lasts as long as any of its threads, and so does its space. */
		if (task->drains_gone && !spaces__find(tasks->spaces, task->tid, UINT64_MAX))
			task->drains_gone++;
	}
	table__retain(task, &tasks->known, task->drains_gone <= DRAINS_KEPT);
}

/* A task that was there before us has told us nothing. */
static struct ring_task *ring_tasks__get(struct ring_tasks *tasks, u32 tid)
{
	struct ring_task *task = table__entry(&tasks->known, { .tid = tid });

	if (!*task->comm && !procfs__comm(tid, task->comm))
		snprintf(task->comm, sizeof(task->comm), ":%d", (int)tid);
	return task;
}

static void ring_tasks__find_cgroup(struct ring_tasks *tasks, struct ring_task *process, u64 time)
{
	OWNED(free)
	char *path = process->tid ? cgroups__path_of(process->tid, &tasks->hierarchies)
				  : alloc__string("/");

	process->cgroup_is_fresh = true;
	if (!path || process->drains_gone)
		return;
	process->cgroup = XXH3_64bits(path, strlen(path));
	cgroup_names__apply(tasks->cgroups, &(struct change){ .kind = CHANGE_CGROUP,
							      .time = time,
							      .text = path,
							      .cgroup = process->cgroup });
}

/* By now the process may be another program, which its name would show. */
static void ring_tasks__find_arguments(struct ring_tasks *tasks, const struct abi_sample *sample)
{
	const struct space *space = spaces__find(tasks->spaces, sample->pid, sample->time);
	char comm[ABI_COMM_SIZE];

	if (!space || space->cmdline ||
	    space != spaces__find(tasks->spaces, sample->pid, UINT64_MAX))
		return;

	OWNED(free) char *line = procfs__arguments(sample->pid);
	if (line && *line && procfs__comm(sample->pid, comm) && !strcmp(comm, sample->process_comm))
		spaces__apply(tasks->spaces, &(struct change){ .kind = CHANGE_ARGUMENTS,
							       .pid = sample->pid,
							       .text = line });
}

void ring_tasks__describe(struct ring_tasks *tasks, struct abi_sample *sample)
{
	struct ring_task *task = ring_tasks__get(tasks, sample->tid);

	sample->thread_start = task->start;
	memcpy(sample->comm, ring_task__comm(task, sample->time), sizeof(sample->comm));

	task = ring_tasks__get(tasks, sample->pid);
	if (!task->cgroup_is_fresh)
		ring_tasks__find_cgroup(tasks, task, sample->time);
	sample->process_start = task->start;
	sample->cgroup = task->cgroup;
	memcpy(sample->process_comm, ring_task__comm(task, sample->time),
	       sizeof(sample->process_comm));
	ring_tasks__find_arguments(tasks, sample);
}
