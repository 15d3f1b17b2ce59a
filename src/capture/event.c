#include "capture/event.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "formats/perf_record.h"

/* The kernel's timer fires no faster, whatever period it reports. */
#define MIN_CLOCK_PERIOD (10 * MICROSECOND)
#define MAX_PRECISION 3

static const struct {
	const char *name, *alias;
	u32 type;
	u64 config;
} named_events[] = {
	{ "cycles", "cpu-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", "", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ "cache-references", "", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", "", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
	{ "branches", "branch-instructions", PERF_TYPE_HARDWARE,
	  PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses", "", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
	{ "bus-cycles", "", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES },
	{ "ref-cycles", "", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES },
	{ "cpu-clock", "", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
	/* An event that covers a whole CPU has no task to keep time by, and a task's time is the
	   CPU's. */
	{ "task-clock", "", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
	{ "page-faults", "faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	{ "minor-faults", "", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN },
	{ "major-faults", "", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ },
	{ "context-switches", "cs", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cpu-migrations", "migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS },
};

static struct error *parse_modifiers(struct event_spec *event, const char *letters)
{
	bool user = strchr(letters, 'u'), kernel = strchr(letters, 'k');

	event->user_only = user && !kernel;
	event->kernel_only = kernel && !user;
	event->precision = 0;
	for (const char *letter = letters; *letter; letter++) {
		event->precision += *letter == 'p';
		if (!strchr("ukp", *letter) || event->precision > MAX_PRECISION)
			return error__usage(
				"unknown event modifier ':%s'; use u, k, or up to three p",
				letters);
	}
	return NULL;
}

struct error *event__parse(struct event_spec *event, const char *text)
{
	OWNED(free) char *name = alloc__prefix(text, strcspn(text, ":"));
	const char *modifiers = text + strlen(name);

	if (event->name[0] || strchr(text, ','))
		return error__usage("cannot sample several events at once; name one");
	array__for_each(known, named_events) {
		if (!*name || (strcmp(name, known->name) && strcmp(name, known->alias)))
			continue;
		event->type = known->type;
		event->config = known->config;
		snprintf(event->name, sizeof(event->name), "%s", text);
		return parse_modifiers(event, modifiers + (*modifiers == ':'));
	}
	return error__usage("unknown event '%s'; try cycles, instructions, cache-misses, "
			    "branch-misses, cpu-clock, page-faults or context-switches",
			    text);
}

bool event__is_clock(const struct event_spec *event)
{
	return event->type == PERF_TYPE_SOFTWARE && event->config == PERF_COUNT_SW_CPU_CLOCK;
}

u64 event__fixed_period(const struct event_spec *event)
{
	return event->period ?: event__is_clock(event) ? SECOND / event->frequency : 0;
}

u64 event__rate(const struct event_spec *event)
{
	if (!event->period)
		return event->frequency;
	return event__is_clock(event) ? SECOND / event->period : 0;
}

u64 event__max_rate(void)
{
	long most = SECOND / MIN_CLOCK_PERIOD;
	long rate = file__read_number("/proc/sys/kernel/perf_event_max_sample_rate", most);

	return CLAMP(rate, 1, most);
}

static int open_on_cpu(struct perf_event_attr attributes, u32 cpu)
{
	attributes.size = sizeof(attributes);
	attributes.sample_type |= PERF_RECORD_SAMPLE_TYPE;
	attributes.sample_id_all = 1;
	attributes.use_clockid = 1;
	attributes.clockid = CLOCK_MONOTONIC;
	return syscall(SYS_perf_event_open, &attributes, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static int open_sampler(const struct event_spec *event, u32 cpu)
{
	/* A timer has no skid to avoid. */
	u8 precision = event->type == PERF_TYPE_SOFTWARE ? 0 : event->precision;

	return open_on_cpu(
		(struct perf_event_attr){
			.type = event->type,
			.config = event->config,
			.freq = !event->period,
			.sample_period = event->period ?: event->frequency,
			.disabled = 1,
			.exclude_user = event->kernel_only,
			.exclude_kernel = event->user_only,
			.precise_ip = precision,
			/* Else a precise event has no stacks. */
			.sample_type = precision ? PERF_SAMPLE_CALLCHAIN : 0,
			/* For news of throttling. It also stops PEBS from batching samples past us.
			 */
			.watermark = 1,
			.wakeup_watermark = 1,
		},
		cpu);
}

static bool is_unsupported(int cause)
{
	return cause == ENOENT || cause == EOPNOTSUPP || cause == ENODEV || cause == ENXIO;
}

static struct error *open_failure(const char *what, u32 cpu)
{
	if (errno == EACCES || errno == EPERM)
		return error__new(
			"no permission to sample: it takes root, or CAP_BPF and CAP_PERFMON; "
			"run bpfprof with sudo");
	if (errno == EMFILE)
		return error__new("cannot sample: %m; raise the limit with ulimit -n");
	return error__new("cannot open %s on CPU %u: %m; try -e cpu-clock", what, cpu);
}

struct error *event__open(const struct event_spec *event, u32 cpu, int *fd)
{
	*fd = open_sampler(event, cpu);
	if (*fd >= 0)
		return NULL;
	if (event->type != PERF_TYPE_HARDWARE || !is_unsupported(errno))
		return open_failure(event->name, cpu);
	return error__new(
		"cannot sample %s: this machine has no %shardware counter for it; try -e cpu-clock",
		event->name, event->precision ? "precise " : "");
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
		cpu);
	return *fd < 0 ? open_failure("the event that tracks mappings", cpu) : NULL;
}

struct error *event__settle(struct event_spec *event, u32 cpu)
{
	u64 most = event__max_rate();

	event->frequency = event->frequency ?: EVENT_DEFAULT_FREQUENCY;
	event->slowed = !event->period && event->frequency > most &&
			event->frequency != EVENT_MAX_FREQUENCY;
	event->frequency = MIN(event->frequency, most);

	if (!event->name[0]) {
		TRY(event__parse(event, "cycles"));

		CLEANUP(fd__close) int fd = open_sampler(event, cpu);
		event->fell_back = fd < 0 && is_unsupported(errno);
	}
	if (event->fell_back) {
		event->name[0] = '\0';
		TRY(event__parse(event, "cpu-clock"));
	}
	if (event__is_clock(event) && event->period && event->period < MIN_CLOCK_PERIOD)
		return error__usage("%s counts nanoseconds, and cannot sample every %" PRIu64
				    "; give -c %" PRIu64 " or more",
				    event->name, event->period, MIN_CLOCK_PERIOD);
	return NULL;
}
