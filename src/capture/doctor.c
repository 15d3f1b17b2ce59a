#include "capture/doctor.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "arch_host.h"
#include "base/clock.h"
#include "capture/capture.h"
#include "capture/cgroups.h"
#include "capture/procfs.h"
#include "capture/rights.h"

/* A trial ends when it has so many samples, or after so long. */
#define ENOUGH_SAMPLES 20
#define TRIAL_LIMIT (3 * SECOND)
#define TRIAL_DRAIN (20 * MILLISECOND)

struct trial {
	const char *event;
	enum sample_field fields;
	bool no_bpf;
	/* It is enough that it opens: we cause no such events. */
	bool open_only;
	/* It must be precise, too. */
	bool precise;
};

struct outcome {
	/* For the caller to free. */
	char *no_bpf, *limits;
	struct ledger ledger;
	u64 kernel_frames, kernel_names;
};

struct doctor {
	doctor_finding_fn *tell;
	void *context;
	/* Of the way of sampling that bpfprof would take. */
	struct outcome best;
	bool can_sample;
};

static void outcome__free(struct outcome *outcome)
{
	free(outcome->no_bpf);
	free(outcome->limits);
}

/* Some of it is in the kernel. */
static void work_a_little(void)
{
	for (u64 end = clock__now() + TRIAL_DRAIN; clock__now() < end;)
		getppid();
}

static void outcome__count_kernel(struct outcome *outcome, const struct profile *profile)
{
	vec__for_each(frame, &profile->frames) {
		outcome->kernel_frames += profile->binaries.at[frame->binary].kernel;
		outcome->kernel_names += profile->binaries.at[frame->binary].kernel &&
					 !profile->symbols.at[frame->symbol].nameless;
	}
}

/* Samples ourselves. */
static struct error *trial__run(struct trial trial, struct outcome *outcome)
{
	u32 pid = getpid();
	const struct capture_options options = {
		.events.lists = { (char **)&trial.event, trial.event != NULL },
		.target.pids = { &pid, 1 },
		.schedule = { .duration = TRIAL_LIMIT, .interval = TRIAL_DRAIN },
		.fields = trial.fields,
		.no_bpf = trial.no_bpf,
		.is_trial = true,
	};
	OWNED(profile__free) struct profile *profile = profile__new();
	OWNED(capture__free) struct capture *capture = NULL;

	TRY(capture__open(&options, &capture));

	const struct capture_status *status = capture__status(capture);
	outcome->no_bpf = status->no_bpf ? alloc__string(status->no_bpf) : NULL;
	outcome->limits = status->limits ? alloc__string(status->limits) : NULL;
	if (trial.precise && !ARCH_HEEDS_PRECISION)
		return error__new("%s opens, but is no more precise on this kind of CPU; read a "
				  "hot instruction with those before it",
				  trial.event);
	if (trial.open_only)
		return NULL;
	capture__set_profile(capture, profile);
	TRY(capture__start(capture));
	while (!status->ending && status->ledger.counts[LEDGER_RECORDED] < ENOUGH_SAMPLES) {
		work_a_little();
		capture__next(capture, MILLISECOND);
	}
	outcome->ledger = status->ledger;
	outcome__count_kernel(outcome, profile);
	return status->ledger.counts[LEDGER_RECORDED]
		       ? NULL
		       : error__new("%s opens, but gives no samples; try -e cpu-clock",
				    status->plan.events.at[0].name);
}

/* Takes over `error`. Returns whether there was none. */
static bool doctor__tell(struct doctor *doctor, const char *what, struct error *error,
			 const char *format, ...) __printf(4, 5);
static bool doctor__tell(struct doctor *doctor, const char *what, struct error *error,
			 const char *format, ...)
{
	OWNED(error__free) struct error *owned = error;
	va_list arguments;

	va_start(arguments, format);
	OWNED(free) char *detail = alloc__vformat(format, arguments);
	va_end(arguments);
	doctor->tell(doctor->context, what, detail, owned);
	return !owned;
}

static void doctor__check_system(struct doctor *doctor)
{
	bool bpf = rights__has(CAP_BPF), perfmon = rights__has(CAP_PERFMON);
	OWNED(free) char *lockdown = rights__lockdown();
	unsigned int major = 0, minor = 0;
	struct utsname system;

	uname(&system);
	sscanf(system.release, "%u.%u", &major, &minor);
	doctor__tell(doctor, "kernel",
		     (major << 8 | minor) >= (6 << 8 | 1)
			     ? NULL
			     : error__new("Linux %s may be too old for our BPF programs; upgrade "
					  "to 6.1 or later",
					  system.release),
		     "Linux %s on %s%s%s", system.release, system.machine,
		     lockdown ? ", in lockdown for " : "", lockdown ?: "");
	doctor__tell(doctor, "BTF", rights__against_btf(), BTF_PATH);
	doctor__tell(doctor, "capabilities", bpf && perfmon ? NULL : rights__against_bpf(),
		     "CAP_BPF and CAP_PERFMON");
}

static void doctor__check_sampling(struct doctor *doctor, const char *what, bool no_bpf)
{
	CLEANUP(outcome__free) struct outcome outcome = { 0 };
	struct error *error = no_bpf ? NULL : rights__against_bpf();
	const u64 *counts = outcome.ledger.counts;

	error = error ?: trial__run((struct trial){ "cpu-clock", .no_bpf = no_bpf }, &outcome);
	if (!error && !no_bpf && outcome.no_bpf)
		error = error__new("%s", outcome.no_bpf);
	if (!doctor__tell(doctor, what, error, "%" PRIu64 " of %" PRIu64 " stacks were whole%s%s",
			  counts[LEDGER_COMPLETE], counts[LEDGER_RECORDED],
			  outcome.limits ? "; " : "", outcome.limits ?: "") ||
	    doctor->can_sample)
		return;
	doctor->can_sample = true;
	doctor->best = outcome;
	doctor->best.no_bpf = doctor->best.limits = NULL;
}

static void doctor__check_events(struct doctor *doctor)
{
	static const struct {
		const char *what, *detail;
		struct trial trial;
	} checks[] = {
		{ "PMU", "cycles", { "cycles" } },
		{ "precise events", "cycles:pp", { "cycles:pp", .precise = true } },
		{ "branch records", "-b", { NULL, SAMPLE_BRANCHES } },
		{ "TSX", "--transaction", { NULL, SAMPLE_TRANSACTION, .open_only = true } },
		{ "tracepoints",
		  "sched:sched_switch",
		  { "sched:sched_switch", .open_only = true } },
	};

	array__for_each(check, checks) {
		CLEANUP(outcome__free) struct outcome outcome = { 0 };

		doctor__tell(doctor, check->what, trial__run(check->trial, &outcome), "%s",
			     check->detail);
	}
}

static struct error *against_kernel_names(const struct outcome *best)
{
	if (best->kernel_names)
		return NULL;
	if (best->kernel_frames)
		return error__new(
			"/proc/kallsyms hides its addresses; grant CAP_SYSLOG, or run sudo sysctl "
			"kernel.kptr_restrict=0 kernel.perf_event_paranoid=1");
	return error__new("the kernel is not sampled, with kernel.perf_event_paranoid at %ld; "
			  "grant CAP_PERFMON, or run "
			  "sudo sysctl kernel.perf_event_paranoid=1",
			  rights__paranoid());
}

static void ignore_change(void *context __unused_arg, const struct change *change __unused_arg)
{
}

static void doctor__check_others(struct doctor *doctor)
{
	CLEANUP(vec__free) u32_vec pids = { 0 };
	size_t hidden = 0;

	procfs__list_processes(&pids);
	vec__for_each(pid, &pids)
		hidden += !procfs__describe(*pid, ignore_change, NULL);
	doctor__tell(doctor, "other processes",
		     !hidden || rights__has(CAP_SYS_PTRACE)
			     ? NULL
			     : error__new("the mappings of %zu of %zu are hidden; run bpfprof with "
					  "sudo, or grant it CAP_SYS_PTRACE",
					  hidden, pids.len),
		     "the mappings of %zu of %zu can be read", pids.len - hidden, pids.len);
}

static void doctor__check_sight(struct doctor *doctor)
{
	struct cgroup_target root = { 0 };
	struct error *no_cgroups = cgroups__find("", -1, &root);

	doctor__tell(doctor, "kernel symbols", against_kernel_names(&doctor->best),
		     "%" PRIu64 " of %" PRIu64 " addresses had names", doctor->best.kernel_names,
		     doctor->best.kernel_frames);
	doctor__check_others(doctor);
	doctor__tell(doctor, "cgroups", no_cgroups, "-G looks first under %s", root.folder ?: "");
	free(root.folder);
}

bool doctor__examine(doctor_finding_fn *tell, void *context)
{
	struct doctor doctor = { tell, context };

	doctor__check_system(&doctor);
	doctor__check_sampling(&doctor, "sampling with BPF", false);
	doctor__check_sampling(&doctor, "sampling without", true);
	if (doctor.can_sample) {
		doctor__check_events(&doctor);
		doctor__check_sight(&doctor);
	}
	return doctor.can_sample;
}
