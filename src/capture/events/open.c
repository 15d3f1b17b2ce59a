#include "capture/events/open.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "formats/perf_record.h"

static int open_on_cpu(struct perf_event_attr attributes, u32 cpu, int leader)
{
	attributes.size = sizeof(attributes);
	attributes.sample_type |= PERF_RECORD_SAMPLE_TYPE;
	attributes.sample_id_all = 1;
	attributes.use_clockid = 1;
	attributes.clockid = CLOCK_MONOTONIC;
	return syscall(SYS_perf_event_open, &attributes, -1, cpu, leader, PERF_FLAG_FD_CLOEXEC);
}

static int open_sampler(struct perf_event_attr attributes, u32 cpu, int leader)
{
	attributes.disabled = 1;
	/* Else a precise event has no stacks. */
	attributes.sample_type |= attributes.precise_ip ? PERF_SAMPLE_CALLCHAIN : 0;
	/* For news of throttling. It also stops PEBS from batching samples past us. */
	attributes.watermark = 1;
	attributes.wakeup_watermark = 1;
	/* A group is pinned, or has the PMU to itself, by its leader. */
	attributes.pinned &= leader < 0;
	attributes.exclusive &= leader < 0;
	return open_on_cpu(attributes, cpu, leader);
}

static bool is_denied(int cause)
{
	return cause == EACCES || cause == EPERM;
}

static bool is_unsupported(int cause)
{
	return cause == ENOENT || cause == EOPNOTSUPP || cause == ENODEV || cause == ENXIO ||
	       cause == EINVAL;
}

static struct error *open_failure(const char *what, u32 cpu)
{
	if (is_denied(errno))
		return error__new(
			"no permission to sample: it takes root, or CAP_BPF and CAP_PERFMON; "
			"run bpfprof with sudo");
	if (errno == EMFILE)
		return error__new("cannot sample: %m; raise the limit with ulimit -n");
	return error__new("cannot open %s on CPU %u: %m; try -e cpu-clock", what, cpu);
}

static bool opens(struct perf_event_attr attributes, u32 cpu)
{
	CLEANUP(fd__close) int fd = open_sampler(attributes, cpu, -1);

	return fd >= 0;
}

/* The kernel's refusals all look alike, so ask for less until it agrees. */
static struct error *missing_hardware(const struct event_spec *event, u32 cpu, int leader)
{
	struct perf_event_attr less = event->attributes;
	bool branches = less.sample_type & PERF_SAMPLE_BRANCH_STACK;

	if (leader >= 0 && opens(less, cpu))
		return error__new("cannot sample %s together with the rest of its group: there are "
				  "too few counters; leave out the braces",
				  event->name);
	less.branch_sample_type = branches ? PERF_SAMPLE_BRANCH_ANY : 0;
	if (branches && opens(less, cpu))
		return error__new("cannot sample %s: this machine cannot filter its branch records "
				  "so; try -b",
				  event->name);
	less.precise_ip = 0;
	if (event->attributes.precise_ip && opens(less, cpu))
		return error__new("cannot sample %s: this machine has no counter for it that is so "
				  "precise (PEBS or IBS); %s",
				  event->name,
				  event->fields & (SAMPLE_TRANSACTION | SAMPLE_WEIGHT)
					  ? "transactions and weights need one"
					  : "try :P");
	if (branches)
		return error__new("cannot sample branches: this machine keeps no branch records "
				  "(LBR) for %s; leave out -b, -j and the branch keys",
				  event->name);
	return error__new("cannot sample %s: this machine has no hardware counter that samples it; "
			  "try -e cpu-clock, or see bpfprof list",
			  event->name);
}

struct error *event__open(struct event_spec *event, u32 cpu, int leader, int *fd)
{
	while ((*fd = open_sampler(event->attributes, cpu, leader)) < 0 && is_unsupported(errno) &&
	       event->attributes.precise_ip > event->least_precision)
		event->attributes.precise_ip--;
	if (*fd >= 0)
		return NULL;
	return event__is_hardware(event) && is_unsupported(errno)
		       ? missing_hardware(event, cpu, leader)
		       : open_failure(event->name, cpu);
}

struct error *event__open_tracker(u32 cpu, u32 watermark, int *fd)
{
	*fd = open_on_cpu(
		(struct perf_event_attr){
			.type = PERF_TYPE_SOFTWARE,
			.config = PERF_COUNT_SW_DUMMY,
			.mmap = 1,
			.mmap2 = 1,
			.comm = 1,
			.comm_exec = 1,
			.task = 1,
			.ksymbol = 1,
			.watermark = 1,
			.wakeup_watermark = watermark,
		},
		cpu, -1);
	return *fd < 0 ? open_failure("the event that tracks mappings", cpu) : NULL;
}

bool event__is_supported(const struct event_spec *event, u32 cpu)
{
	struct perf_event_attr attributes = event->attributes;

	if (opens(attributes, cpu))
		return true;
	/* For user code, the kernel looks for the event before it looks at who asks. */
	attributes.exclude_kernel = 1;
	return is_denied(errno) ? opens(attributes, cpu) || is_denied(errno)
				: !is_unsupported(errno);
}
