#include "capture/targets.h"

#include <unistd.h>

#include "base/file.h"
#include "base/parse.h"
#include "capture/cgroups.h"
#include "capture/procfs.h"

#define INITIAL_PID_NAMESPACE 0xeffffffc
#define PRESENT_CPUS "/sys/devices/system/cpu/present"
#define ONLINE_CPUS "/sys/devices/system/cpu/online"

void target_spec__free(struct target_spec *spec)
{
	vec__free(&spec->pids);
	vec__free(&spec->tids);
	vec__free(&spec->cpus);
	string_vec__free(&spec->cgroups);
}

bool target_spec__is_empty(const struct target_spec *spec)
{
	return !spec->machine && !spec->pids.len && !spec->tids.len && !spec->cpus.len &&
	       !spec->cgroups.len && !spec->by_uid;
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

	OWNED(free) char *present = wanted->len ? NULL : file__read(NULL, PRESENT_CPUS);
	CLEANUP(vec__free) u32_vec cpus = { 0 };
	vec__push(&cpus, vec__last(&targets->sampled_cpus));
	if (present)
		TRY(parse__cpus(present, &cpus));
	targets->cpu_limit = vec__last(&cpus) + 1;
	targets->cpus_named = wanted->len;
	return NULL;
}

bool targets__add_cpu(struct targets *targets, u32 cpu)
{
	if (u32_vec__has(&targets->sampled_cpus, cpu))
		return true;
	if (!targets->cpus_named && cpu < targets->cpu_limit)
		vec__push(&targets->sampled_cpus, cpu);
	return !targets->cpus_named;
}

/* With several, the first decides the hierarchy. */
static struct error *targets__find_cgroups(struct targets *targets, const string_vec *names)
{
	struct abi_config *config = &targets->config;
	struct cgroup_target found;

	config->hierarchies = cgroups__hierarchies();
	if (names->len > ABI_MAX_TARGET_CGROUPS)
		return error__usage(
			"%zu cgroups are too many; name at most %d, or one that holds them",
			names->len, ABI_MAX_TARGET_CGROUPS);
	for (size_t i = 0; i < names->len; i++) {
		TRY(cgroups__find(names->at[i], i ? (s64)config->hierarchies.ids[0] : -1, &found));
		config->hierarchies = (struct abi_hierarchies){ 1, { found.hierarchy } };
		config->cgroups[i] = found.id;
		vec__push(&targets->cgroup_folders, found.folder);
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
		.pid_namespace = procfs__namespace("pid", INITIAL_PID_NAMESPACE),
		.by_uid = spec->by_uid,
		.uid = spec->uid,
		.by_thread = spec->tids.len,
	};
	targets->config.by_process = spec->pids.len || targets->config.command_pid;
	return targets__find_cgroups(targets, &spec->cgroups);
}

void targets__free(struct targets *targets)
{
	vec__free(&targets->tasks);
	vec__free(&targets->online_cpus);
	vec__free(&targets->sampled_cpus);
	string_vec__free(&targets->cgroup_folders);
	if (targets->marks_are_ours)
		free(targets->marks);
	free(targets->followed);
}

static void marks__add(u64 *marks, enum abi_target_kind kind, u32 id)
{
	__atomic_fetch_or(&marks[ABI_TARGET_WORD(kind, id % ABI_MAX_PID)], ABI_TARGET_BIT(id),
			  __ATOMIC_SEQ_CST);
}

static bool marks__have(const u64 *marks, u32 pid)
{
	return __atomic_load_n(&marks[ABI_TARGET_WORD(ABI_TARGET_PROCESS, pid % ABI_MAX_PID)],
			       __ATOMIC_RELAXED) &
	       ABI_TARGET_BIT(pid);
}

/* Returns whether it found any. We may descend from a target, but are not what the user means. */
static bool mark_children(u64 *marks)
{
	CLEANUP(vec__free) u32_vec pids = { 0 };
	struct task_status status;
	bool found = false;

	procfs__list_processes(&pids);
	vec__for_each(pid, &pids) {
		if (*pid == (u32)getpid() || marks__have(marks, *pid) ||
		    !procfs__status(*pid, &status) || !marks__have(marks, status.parent_pid))
			continue;
		marks__add(marks, ABI_TARGET_PROCESS, *pid);
		found = true;
	}
	return found;
}

void targets__mark(struct targets *targets, u64 *marks)
{
	bool more = false;

	targets->marks_are_ours = !marks;
	targets->marks = marks ?: alloc__zeroed(2 * (size_t)ABI_TARGET_WORDS, sizeof(u64));
	if (targets->config.command_pid)
		marks__add(targets->marks, ABI_TARGET_PROCESS, targets->config.command_pid);
	vec__for_each(task, &targets->tasks) {
		marks__add(targets->marks, task->whole ? ABI_TARGET_PROCESS : ABI_TARGET_THREAD,
			   task->id);
		more |= task->whole;
	}
	/* A process that was not yet marked may have forked behind our back. */
	while (more)
		more = mark_children(targets->marks);
}

bool targets__name_process(const struct targets *targets, u32 pid)
{
	vec__for_each(task, &targets->tasks) {
		if (task->pid == pid)
			return true;
	}
	return pid && pid == targets->config.command_pid;
}

bool targets__include(const struct targets *targets, u32 pid)
{
	if (targets->followed)
		return marks__have(targets->followed, pid);
	if (!targets->config.by_process && !targets->config.by_thread)
		return true;
	return targets__name_process(targets, pid) || marks__have(targets->marks, pid);
}

void targets__follow(struct targets *targets, u32 pid)
{
	targets->followed = targets->followed ?: alloc__zeroed(ABI_TARGET_WORDS, sizeof(u64));
	marks__add(targets->followed, ABI_TARGET_PROCESS, pid);
}

void targets__list_processes(const struct targets *targets, u32_vec *whole, u32_vec *in_part)
{
	const struct abi_config *config = &targets->config;
	CLEANUP(vec__free) u32_vec pids = { 0 };
	OWNED(free) u64 *seen = alloc__zeroed(ABI_TARGET_WORDS, sizeof(u64));
	struct task_status status;

	vec__for_each(folder, &targets->cgroup_folders)
		cgroups__list_processes(*folder, &pids);
	if (config->command_pid)
		vec__push(&pids, config->command_pid);
	else if (!targets->cgroup_folders.len)
		procfs__list_processes(&pids);
	vec__for_each(pid, &pids) {
		bool in_whole = (!config->by_process && !config->by_thread) ||
				marks__have(targets->marks, *pid);

		if (marks__have(seen, *pid) || !targets__include(targets, *pid) ||
		    (config->by_uid &&
		     (!procfs__status(*pid, &status) || status.uid != config->uid)))
			continue;
		marks__add(seen, ABI_TARGET_PROCESS, *pid);
		vec__push(in_whole ? whole : in_part, *pid);
	}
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
