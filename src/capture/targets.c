#include "capture/targets.h"

#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "capture/procfs.h"

#define ONLINE_CPUS "/sys/devices/system/cpu/online"

void target_spec__free(struct target_spec *spec)
{
	vec__free(&spec->pids);
	vec__free(&spec->tids);
	vec__free(&spec->cpus);
}

bool target_spec__is_empty(const struct target_spec *spec)
{
	return !spec->machine && !spec->pids.len && !spec->tids.len && !spec->cpus.len &&
	       !spec->by_uid;
}

static struct error *targets__find_cpus(struct targets *targets, const u32_vec *wanted)
{
	OWNED(free) char *online = file__read(NULL, ONLINE_CPUS);

	if (!online)
		return error__new("cannot read " ONLINE_CPUS ": %m; mount /sys");
	TRY(parse__cpus(online, &targets->online_cpus));
	vec__for_each(cpu, wanted) {
		if (!u32_vec__has(&targets->online_cpus, *cpu))
			return error__new("CPU %u is not online; choose among %.*s", *cpu,
					  (int)strcspn(online, "\n"), online);
	}
	vec__for_each(cpu, &targets->online_cpus) {
		if (!wanted->len || u32_vec__has(wanted, *cpu))
			vec__push(&targets->sampled_cpus, *cpu);
	}
	return NULL;
}

/* A process's leader stays a zombie for as long as other threads run. */
static bool is_running(const struct task_status *status, bool whole)
{
	return !status->exited || (whole && status->threads > 1);
}

static struct error *targets__add(struct targets *targets, u32 id, bool whole)
{
	struct task_status status;

	if (!procfs__status(id, &status) || (whole && !procfs__status(status.pid, &status)) ||
	    !is_running(&status, whole))
		return error__new("there is no running %s %u; find its id with %s",
				  whole ? "process" : "thread", id,
				  whole ? "ps or pgrep" : "ps -eT");
	vec__push(&targets->tasks, { whole ? status.pid : id, status.pid, status.start, whole });
	return NULL;
}

/* We compare our own clock with the times of the kernel's records. */
static struct error *check_namespaces(void)
{
	OWNED(free) char *offsets = file__read(NULL, "/proc/self/timens_offsets");
	long seconds = 0, nanoseconds = 0;
	char self[16] = "";

	if (readlink("/proc/self", self, sizeof(self) - 1) < 0 ||
	    strtol(self, NULL, 10) != getpid())
		return error__new(
			"/proc is missing, or is that of another pid namespace; mount our own");
	if (offsets && sscanf(offsets, "%*s %ld %ld", &seconds, &nanoseconds) == 2 &&
	    (seconds || nanoseconds))
		return error__new("the monotonic clock is shifted here; run bpfprof outside this "
				  "time namespace");
	return NULL;
}

struct error *targets__find(struct targets *targets, const struct target_spec *spec,
			    u32 command_pid)
{
	TRY(check_namespaces());
	TRY(targets__find_cpus(targets, &spec->cpus));
	vec__for_each(pid, &spec->pids)
		TRY(targets__add(targets, *pid, true));
	vec__for_each(tid, &spec->tids)
		TRY(targets__add(targets, *tid, false));

	targets->config = (struct abi_config){
		.command_pid = target_spec__is_empty(spec) ? command_pid : 0,
		.by_uid = spec->by_uid,
		.uid = spec->uid,
		.by_thread = spec->tids.len,
	};
	targets->config.by_process = spec->pids.len || targets->config.command_pid;
	return NULL;
}

void targets__free(struct targets *targets)
{
	vec__free(&targets->tasks);
	vec__free(&targets->online_cpus);
	vec__free(&targets->sampled_cpus);
}

/* Returns whether it found any. We may descend from a target, but are not what the user means. */
static bool mark_children(struct probe *probe)
{
	CLEANUP(vec__free) u32_vec pids = { 0 };
	struct task_status status;
	bool found = false;

	procfs__list_processes(&pids);
	vec__for_each(pid, &pids) {
		if (*pid == (u32)getpid() || probe__has_target(probe, ABI_TARGET_PROCESS, *pid) ||
		    !procfs__status(*pid, &status) ||
		    !probe__has_target(probe, ABI_TARGET_PROCESS, status.parent_pid))
			continue;
		probe__add_target(probe, ABI_TARGET_PROCESS, *pid);
		found = true;
	}
	return found;
}

void targets__mark(struct targets *targets, struct probe *probe)
{
	bool more = false;

	targets->probe = probe;
	if (targets->config.command_pid)
		probe__add_target(probe, ABI_TARGET_PROCESS, targets->config.command_pid);
	vec__for_each(task, &targets->tasks) {
		probe__add_target(probe, task->whole ? ABI_TARGET_PROCESS : ABI_TARGET_THREAD,
				  task->id);
		more |= task->whole;
	}
	/* A process that was not yet marked may have forked behind our back. */
	while (more)
		more = mark_children(probe);
}

bool targets__include(const struct targets *targets, u32 pid)
{
	if (!targets->config.by_process && !targets->config.by_thread)
		return true;
	vec__for_each(task, &targets->tasks) {
		if (task->pid == pid)
			return true;
	}
	return probe__has_target(targets->probe, ABI_TARGET_PROCESS, pid);
}

bool targets__are_gone(const struct targets *targets)
{
	struct task_status status;

	vec__for_each(task, &targets->tasks) {
		if (procfs__status(task->id, &status) && status.start == task->start &&
		    is_running(&status, task->whole))
			return false;
	}
	return targets->tasks.len;
}
