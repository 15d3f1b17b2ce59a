#include "formats/perf/tasks.h"

#define IDLE_NAME "swapper"

void perf_tasks__free(struct perf_tasks *tasks)
{
	vec__for_each(task, &tasks->tasks)
		vec__free(&task->eras);
	table__free(&tasks->tasks);
	table__free(&tasks->cgroups);
}

/* It stays put until the next call. */
static struct perf_task *perf_tasks__get(struct perf_tasks *tasks, u32 tid)
{
	if (!tasks->last || tasks->tasks.at[tasks->last - 1].tid != tid)
		tasks->last = 1 + table__intern(&tasks->tasks, { .tid = tid });

	struct perf_task *task = &tasks->tasks.at[tasks->last - 1];
	vec__extend_to(&task->eras, 1);
	return task;
}

void perf_tasks__apply(struct perf_tasks *tasks, const struct change *change)
{
	if (change->kind == CHANGE_FORK) {
		const struct perf_task *parent = perf_tasks__get(tasks, change->parent_tid);
		struct era era = { change->time, change->time, vec__last(&parent->eras).comm };
		struct perf_task *child = perf_tasks__get(tasks, change->tid);

		/* A sample may come a moment before the news of its thread. */
		child->eras.len -= !vec__last(&child->eras).comm && !vec__last(&child->eras).since;
		vec__push(&child->eras, era);
	} else if (change->kind == CHANGE_EXEC || change->kind == CHANGE_RENAME) {
		struct perf_task *task = perf_tasks__get(tasks, change->tid);

		/* The first name that is heard of holds from the start. */
		if (vec__last(&task->eras).comm)
			vec__push(&task->eras, { change->time, vec__last(&task->eras).start });
		vec__last(&task->eras).comm = profile__string(tasks->profile, change->text);
	}
}

void perf_tasks__settle(struct perf_tasks *tasks)
{
	vec__for_each(task, &tasks->tasks) {
		struct era *eras = task->eras.at;

		for (size_t i = task->eras.len; i-- > 0;) {
			bool goes_on = i + 1 < task->eras.len && eras[i + 1].start == eras[i].start;

			eras[i].last_comm = goes_on ? eras[i + 1].last_comm : eras[i].comm;
		}
	}
}

static struct era *perf_tasks__era(struct perf_tasks *tasks, u32 tid, u64 time)
{
	struct perf_task *task = perf_tasks__get(tasks, tid);
	size_t begun = vec__partition_point(era, &task->eras, era->since <= time);

	return &task->eras.at[begun - (begun > 0)];
}

static string_id name_or_number(struct profile *profile, string_id name, u32 tid)
{
	OWNED(free) char *number = alloc__format(":%d", (int)tid);

	return name ?: profile__string(profile, tid ? number : IDLE_NAME);
}

static context_id perf_tasks__new_context(struct perf_tasks *tasks, u32 pid, u32 tid,
					  struct era era, string_id cgroup, u64 time)
{
	struct profile *profile = tasks->profile;
	const struct era leader = *perf_tasks__era(tasks, pid, time);
	OWNED(free)
	char *cmdline = alloc__format(
		"[%s]", profile__text(profile, name_or_number(profile, leader.comm, pid)));
	process_id process = table__intern(
		&profile->processes, { .pid = pid,
				       .start = leader.start,
				       .name = name_or_number(profile, leader.last_comm, pid) });
	thread_id thread = table__intern(&profile->threads,
					 { .tid = tid,
					   .start = era.start,
					   .process = process,
					   .name = name_or_number(profile, era.last_comm, tid) });
	string_id comm = name_or_number(profile, era.comm, tid);

	return profile__context(profile,
				(struct context){ .thread = thread,
						  .comm = comm,
						  .cmdline = profile__string(profile, cmdline),
						  .cgroup = cgroup,
						  .host = tasks->host });
}

context_id perf_tasks__context(struct perf_tasks *tasks, const struct perf_sample *sample, u64 time)
{
	/* Eras stay put, whatever is added to the table. */
	struct era *era = perf_tasks__era(tasks, sample->tid, time);
	const struct perf_cgroup *known =
		sample->cgroup ? table__find(&tasks->cgroups, { .id = sample->cgroup }) : NULL;
	string_id cgroup = known ? known->path : STRING_EMPTY;

	if (!era->context || tasks->profile->contexts.at[era->context].cgroup != cgroup)
		era->context = perf_tasks__new_context(tasks, sample->pid, sample->tid, *era,
						       cgroup, time);
	return era->context;
}
