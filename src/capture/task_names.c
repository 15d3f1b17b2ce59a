#include "capture/task_names.h"

#include <stdio.h>

/* Each CPU has an idle task, swapper/N, and all have id zero. */
#define IDLE_NAME "swapper"

void task_names__free(struct task_names *names)
{
	table__free(&names->live);
	vec__free(&names->thread_times);
	vec__free(&names->process_times);
}

static void rename_if_later(u64_vec *times, u32 id, u64 time, string_id *name, string_id new_name)
{
	vec__extend_to(times, id + (size_t)1);
	if (time >= times->at[id]) {
		times->at[id] = time;
		*name = new_name;
	}
}

static void task_names__rename(struct task_names *names, thread_id id, u64 time, string_id name,
			       const string_id *process_name)
{
	struct thread *thread = &names->profile->threads.at[id];

	rename_if_later(&names->thread_times, id, time, &thread->name, name);
	if (process_name)
		rename_if_later(&names->process_times, thread->process, time,
				&names->profile->processes.at[thread->process].name, *process_name);
}

static string_id intern_comm(struct profile *profile, u32 tid, const char *comm)
{
	return strings__intern_n(&profile->strings, tid ? comm : IDLE_NAME, ABI_COMM_SIZE);
}

context_id task_names__context(struct task_names *names, const struct abi_sample *sample,
			       const char *cmdline, string_id cgroup)
{
	struct profile *profile = names->profile;
	string_id comm = intern_comm(profile, sample->tid, sample->comm);
	string_id process_comm = intern_comm(profile, sample->tid, sample->process_comm);
	process_id process = table__intern(
		&profile->processes,
		{ .pid = sample->pid, .start = sample->tid ? sample->process_start : 0 });
	thread_id thread =
		table__intern(&profile->threads, { .tid = sample->tid,
						   .start = sample->tid ? sample->thread_start : 0,
						   .process = process });
	struct live_thread *live =
		table__entry(&names->live, { .tid = sample->tid, .thread = thread });
	char bracketed[ABI_COMM_SIZE + 3];

	if (profile->threads.at[live->thread].start < profile->threads.at[thread].start)
		*live = (struct live_thread){ .tid = sample->tid, .thread = thread };
	task_names__rename(names, thread, sample->time, comm, &process_comm);

	/* As ps shows a kernel thread. */
	if (!cmdline || !*cmdline) {
		snprintf(bracketed, sizeof(bracketed), "[%s]",
			 profile__text(profile, process_comm));
		cmdline = bracketed;
	}
	return profile__context(profile,
				(struct context){ .thread = thread,
						  .comm = comm,
						  .cmdline = profile__string(profile, cmdline),
						  .cgroup = cgroup,
						  .host = profile->host });
}

void task_names__apply(struct task_names *names, const struct change *change)
{
	struct live_thread *live = table__find(&names->live, { .tid = change->tid });

	if (!live || live->exited || names->profile->threads.at[live->thread].start > change->time)
		return;
	if (change->kind == CHANGE_EXIT) {
		live->exited = true;
	} else if ((change->kind == CHANGE_RENAME || change->kind == CHANGE_EXEC) && change->text) {
		string_id name = profile__string(names->profile, change->text);

		task_names__rename(names, live->thread, change->time, name,
				   change->tid == change->pid ? &name : NULL);
	}
}
