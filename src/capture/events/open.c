#include "capture/events/open.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "capture/rights.h"
#include "formats/perf_record.h"

/* Where an event counts. Thread zero is our own. */
struct event_place {
	u32 tid, cpu;
	int leader;
};

static int open_at(struct perf_event_attr attributes, struct event_place place)
{
	attributes.size = sizeof(attributes);
	attributes.sample_type |= PERF_RECORD_SAMPLE_TYPE;
	attributes.sample_id_all = 1;
	attributes.use_clockid = 1;
	attributes.clockid = CLOCK_MONOTONIC;
	return syscall(SYS_perf_event_open, &attributes, (pid_t)place.tid, place.cpu, place.leader,
		       PERF_FLAG_FD_CLOEXEC);
}

static int open_sampler(struct perf_event_attr attributes, struct event_place place)
{
	attributes.disabled = 1;
	/* Else a precise event has no stacks. */
	attributes.sample_type |= attributes.precise_ip ? PERF_SAMPLE_CALLCHAIN : 0;
	/* For news of throttling. It also stops PEBS from batching samples past us. */
	attributes.watermark = 1;
	attributes.wakeup_watermark = 1;
	/* A group is pinned, or has the PMU to itself, by its leader. */
	attributes.pinned &= place.leader < 0;
	attributes.exclusive &= place.leader < 0;
	return open_at(attributes, place);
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
	if (is_denied(errno) && rights__paranoid() >= PARANOID_ALL && !rights__has(CAP_SYS_ADMIN))
		return rights__against_events(errno);
	if (is_denied(errno))
		return error__new("no permission to open %s; run bpfprof with sudo, or grant it "
				  "CAP_BPF and CAP_PERFMON",
				  what);
	if (errno == EMFILE)
		return error__new("cannot sample: there are too many events to open, one for each "
				  "CPU and, without BPF, each thread; "
				  "raise the limit with ulimit -n, or sample fewer CPUs with -C");
	return error__new("cannot open %s on CPU %u: %m; try -e cpu-clock", what, cpu);
}

static bool opens(struct perf_event_attr attributes, struct event_place place)
{
	CLEANUP(fd__close)
	int fd = open_sampler(attributes, (struct event_place){ place.tid, place.cpu, -1 });

	return fd >= 0;
}

/* The kernel's refusals all look alike, so ask for less until it agrees. */
static struct error *missing_hardware(const struct event_spec *event, struct event_place place)
{
	struct perf_event_attr less = event->attributes;
	bool branches = less.sample_type & PERF_SAMPLE_BRANCH_STACK;

	if (place.leader >= 0 && opens(less, place))
		return error__new("cannot sample %s together with the rest of its group: there are "
				  "too few counters; leave out the braces",
				  event->name);
	less.branch_sample_type = branches ? PERF_SAMPLE_BRANCH_ANY : 0;
	if (branches && opens(less, place))
		return error__new("cannot sample %s: this machine cannot filter its branch records "
				  "so; try -b",
				  event->name);
	less.precise_ip = 0;
	if (event->attributes.precise_ip && opens(less, place))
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

static struct error *event__open_at(struct event_spec *event, struct event_place place, int *fd)
{
	while ((*fd = open_sampler(event->attributes, place)) < 0 && is_unsupported(errno) &&
	       event->attributes.precise_ip > event->least_precision)
		event->attributes.precise_ip--;
	if (*fd >= 0 || errno == ESRCH)
		return NULL;
	return event__is_hardware(event) && is_unsupported(errno)
		       ? missing_hardware(event, place)
		       : open_failure(event->name, place.cpu);
}

struct error *event__open(struct event_spec *event, u32 cpu, int leader, int *fd)
{
	return event__open_at(event, (struct event_place){ ANY_THREAD, cpu, leader }, fd);
}

struct error *event__open_on_thread(struct event_spec *event, u32 tid, u32 cpu, int *fd)
{
	return event__open_at(event, (struct event_place){ tid, cpu, -1 }, fd);
}

/* An event that counts nothing, and takes no rights to the kernel. */
static struct perf_event_attr dummy(u32 watermark)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_DUMMY,
					 .exclude_kernel = 1,
					 .exclude_hv = 1,
					 .watermark = 1,
					 .wakeup_watermark = watermark };
}

struct error *event__open_tracker(u32 tid, u32 cpu, u32 watermark, int *fd)
{
	struct perf_event_attr attributes = dummy(watermark);

	attributes.mmap = attributes.mmap2 = attributes.comm = attributes.comm_exec =
		attributes.task = 1;
	attributes.ksymbol = 1;
	attributes.inherit = tid != ANY_THREAD;
	*fd = open_at(attributes, (struct event_place){ tid, cpu, -1 });
	return *fd < 0 && errno != ESRCH ? open_failure("the event that tracks mappings", cpu)
					 : NULL;
}

struct error *event__open_ring(u32 cpu, u32 watermark, int *fd)
{
	*fd = open_at(dummy(watermark), (struct event_place){ getpid(), cpu, -1 });
	return *fd < 0 ? open_failure("a ring", cpu) : NULL;
}

int event__refusal(u32 tid, u32 cpu, bool kernel)
{
	struct perf_event_attr attributes = dummy(1);

	attributes.exclude_kernel = !kernel;
	return opens(attributes, (struct event_place){ tid, cpu }) ? 0 : errno;
}

bool event__counts_losses(void)
{
	struct perf_event_attr attributes = dummy(1);

	attributes.read_format = PERF_FORMAT_LOST;
	return opens(attributes, (struct event_place){ 0, UINT32_MAX });
}

bool event__is_supported(const struct event_spec *event, u32 cpu)
{
	struct perf_event_attr attributes = event->attributes;

	if (opens(attributes, (struct event_place){ ANY_THREAD, cpu }))
		return true;
	/* For user code, the kernel looks for the event before it looks at who asks. */
	attributes.exclude_kernel = 1;
	return is_denied(errno)
		       ? opens(attributes, (struct event_place){ 0, cpu }) || is_denied(errno)
		       : !is_unsupported(errno);
}
