#include "capture/ring/scope.h"

#include <errno.h>
#include <unistd.h>

#include "capture/events/open.h"
#include "capture/procfs.h"
#include "capture/rights.h"

void scope__free(struct scope *scope)
{
	vec__free(&scope->threads);
}

static bool targets__name_thread(const struct targets *targets, u32 tid)
{
	vec__for_each(task, &targets->tasks) {
		if (!task->whole && task->id == tid)
			return true;
	}
	return false;
}

/* Returns an errno if the process is not ours to sample. One that has gone is no matter. */
static int scope__add_process(struct scope *scope, struct targets *targets, u32 pid, bool whole,
			      u32 cpu)
{
	CLEANUP(vec__free) u32_vec tids = { 0 };
	int cause = ESRCH;

	procfs__list_threads(pid, &tids);
	for (size_t i = 0; i < tids.len && cause == ESRCH; i++)
		cause = event__refusal(tids.at[i], cpu, false);
	if (cause)
		return cause == ESRCH ? 0 : cause;
	vec__for_each(tid, &tids)
		vec__push(&scope->threads,
			  { *tid, whole || targets__name_thread(targets, *tid), whole });
	targets__follow(targets, pid);
	scope->taken++;
	return 0;
}

static struct error *not_ours(u32 pid, int cause)
{
	errno = cause;
	if (cause != EACCES && cause != EPERM)
		return error__new("cannot sample process %u: %m; raise the limit with ulimit -n",
				  pid);
	return error__new("cannot sample process %u: it is another user's, or has rights that we "
			  "lack; run bpfprof "
			  "with sudo, or grant it CAP_BPF and CAP_PERFMON",
			  pid);
}

static struct error *scope__add_threads(struct scope *scope, struct targets *targets, u32 cpu)
{
	CLEANUP(vec__free) u32_vec pids = { 0 }, others = { 0 };
	bool named = targets->tasks.len || targets->config.command_pid;

	targets__list_processes(targets, &pids, &others);
	vec__for_each(pid, &pids) {
		int cause = *pid == (u32)getpid() && !named
				    ? 0
				    : scope__add_process(scope, targets, *pid, true, cpu);

		if (cause && (targets__name_process(targets, *pid) || cause == EMFILE))
			return not_ours(*pid, cause);
		scope->refused += cause != 0;
	}
	vec__for_each(pid, &others) {
		int cause = scope__add_process(scope, targets, *pid, false, cpu);

		if (cause)
			return not_ours(*pid, cause);
	}
	if (!scope->taken)
		return error__new("cannot sample: %s; run bpfprof with sudo, or grant it CAP_BPF "
				  "and CAP_PERFMON",
				  scope->refused
					  ? "the targets are other users' processes"
					  : "without BPF a target must be running, and none is");
	if (named)
		scope->taken = 0;
	return NULL;
}

struct error *scope__find(struct scope *scope, struct targets *targets)
{
	const struct abi_config *config = &targets->config;
	u32 cpu = targets->sampled_cpus.at[0];
	int cause = event__refusal(0, cpu, false);

	if (cause)
		return error__wrap(rights__against_events(cause), "cannot sample");
	scope->kernel = !event__refusal(0, cpu, true);
	scope->machine_wide = !config->by_process && !config->by_thread && !config->by_uid &&
			      !config->cgroups[0] && !event__refusal(ANY_THREAD, cpu, true);
	if (!scope->machine_wide)
		return scope__add_threads(scope, targets, cpu);
	vec__push(&scope->threads, { ANY_THREAD, .sampled = true });
	return NULL;
}
