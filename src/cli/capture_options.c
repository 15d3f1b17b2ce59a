#include <pwd.h>

#include "base/clock.h"
#include "base/parse.h"
#include "capture/events/terms.h"
#include "cli/options.h"

#define MAX_SECONDS 1e9

static struct error *add_events(void *field, const char *value)
{
	string_vec *lists = field;

	vec__push(lists, alloc__string(value));
	return NULL;
}

static struct error *set_frequency(void *field, const char *value)
{
	struct event_request *events = field;

	events->period = 0;
	events->frequency = EVENT_MAX_FREQUENCY;
	return strcmp(value, "max") ? parse__integer(value, 1, INT32_MAX, &events->frequency)
				    : NULL;
}

static struct error *take_weights(void *fields, const char *value __unused_arg)
{
	*(enum sample_field *)fields |= SAMPLE_WEIGHT;
	return NULL;
}

static struct error *take_transactions(void *fields, const char *value __unused_arg)
{
	*(enum sample_field *)fields |= SAMPLE_TRANSACTION;
	return NULL;
}

static struct error *take_branches(void *field, const char *filter)
{
	struct capture_options *options = field;

	options->fields |= SAMPLE_BRANCHES;
	return filter ? branch_filter__parse(filter, &options->events.branch_filter) : NULL;
}

static struct error *set_period(void *period, const char *value)
{
	return parse__integer(value, 1, INT64_MAX, period);
}

static struct error *set_user(void *field, const char *value)
{
	struct target_spec *target = field;
	const struct passwd *user = getpwnam(value);
	u64 uid = user ? user->pw_uid : 0;
	OWNED(error__free)
	struct error *no_number = user ? NULL : parse__integer(value, 0, UINT32_MAX - 1, &uid);

	target->by_uid = true;
	target->uid = uid;
	return no_number ? error__new("there is no user '%s'; give a login name or a uid", value)
			 : NULL;
}

static struct error *set_time(u64 *time, const char *value, double least, u64 unit)
{
	double amount;

	TRY(parse__real(value, least, MAX_SECONDS, &amount));
	*time = amount * unit;
	return NULL;
}

static struct error *set_seconds(void *time, const char *value)
{
	return set_time(time, value, 0.001, SECOND);
}

static struct error *set_milliseconds(void *time, const char *value)
{
	return set_time(time, value, 0, MILLISECOND);
}

static struct error *set_table_memory(void *bytes, const char *value)
{
	u64 mebibytes;

	TRY(parse__integer(value, 1, 256, &mebibytes));
	*(u64 *)bytes = mebibytes * MIB;
	return powerof2(mebibytes) ? NULL : error__usage("'%s' is not a power of two", value);
}

bool is_recording_method(const char *value)
{
	OWNED(free) char *method = alloc__prefix(value, strcspn(value, ","));

	return !strcmp(method, "fp") || !strcmp(method, "dwarf") || !strcmp(method, "lbr");
}

static struct error *check_method(void *settings __unused_arg, const char *value)
{
	return is_recording_method(value) ? NULL
					  : error__usage("'%s' is not fp, dwarf or lbr", value);
}

/* clang-format off */
const struct option_spec capture_options[] = {
	{ 'e', "event", "EVENT,...", IN_CAPTURE, add_events, FIELD(capture.events.lists),
	  "what to sample (cycles, else cpu-clock)" },
	{ 0, "pfm-events", "EVENT,...", IN_CAPTURE, add_events, FIELD(capture.events.lists), NULL },
	{ 0, "off-cpu", NULL, IN_CAPTURE, option__flag, FIELD(capture.events.off_cpu),
	  "add the time that threads are blocked" },
	{ 'F', "freq", "HZ", IN_CAPTURE, set_frequency, FIELD(capture.events),
	  "samples a second, or max (999)" },
	{ 'c', "count", "PERIOD", IN_CAPTURE, set_period, FIELD(capture.events.period),
	  "sample once in so many events" },
	{ 0, "transaction", NULL, IN_CAPTURE, take_transactions, FIELD(capture.fields),
	  "record why transactions abort (needs TSX)" },
	{ 'W', "weight", NULL, IN_CAPTURE, take_weights, FIELD(capture.fields),
	  "record each sample's cost (needs PEBS)" },
	{ 'b', "branch-any", NULL, IN_CAPTURE, take_branches, FIELD(capture),
	  "record the last branches (needs LBR)" },
	{ 'j', "branch-filter", "KIND,...", IN_CAPTURE, take_branches, FIELD(capture),
	  "only some, such as any_call|any_ret|cond|u|k" },
	{ 'a', "all-cpus", NULL, IN_CAPTURE, option__flag, FIELD(capture.target.machine),
	  "sample the whole machine" },
	{ 'p', NULL, "PID,...", IN_CAPTURE, option__ids, FIELD(capture.target.pids),
	  "processes, with their threads and children" },
	{ 't', NULL, "TID,...", IN_CAPTURE, option__ids, FIELD(capture.target.tids),
	  "threads" },
	{ 'u', "uid", "USER", IN_CAPTURE, set_user, FIELD(capture.target),
	  "the tasks of a user" },
	{ 'C', NULL, "CPUS", IN_CAPTURE, option__cpus, FIELD(capture.target.cpus),
	  "what runs on these CPUs, such as 0,2-3" },
	{ 'G', "cgroup", "CGROUP,...", IN_CAPTURE, option__names, FIELD(capture.target.cgroups),
	  "what runs in or below these, or in a container by its id" },
	{ 0, "duration", "SECS", IN_CAPTURE, set_seconds, FIELD(capture.schedule.duration),
	  "stop after this long" },
	{ 'D', "delay", "MSECS", IN_CAPTURE, set_milliseconds, FIELD(capture.schedule.delay),
	  "wait before sampling" },
	{ 0, "interval", "SECS", IN_CAPTURE, set_seconds, FIELD(capture.schedule.interval),
	  "time between drains (1)" },
	{ 0, "table-memory", "MIB", IN_CAPTURE, set_table_memory, FIELD(capture.table_memory),
	  "for unwind tables (8; 32 above four CPUs)" },
	{ 0, "no-bpf", NULL, IN_CAPTURE, option__flag, FIELD(capture.no_bpf),
	  "sample through perf's ring, as without the rights" },
	{ 'v', "verbose", NULL, IN_CAPTURE, option__flag, FIELD(capture.verbose),
	  "show why the kernel refuses our programs" },

	/* In the bare form, these names are filters. */
	{ 0, "pid", "PID", IN_RECORD, option__ids, FIELD(capture.target.pids), NULL },
	{ 0, "tid", "TID", IN_RECORD, option__ids, FIELD(capture.target.tids), NULL },
	{ 0, "cpu", "CPUS", IN_RECORD, option__cpus, FIELD(capture.target.cpus), NULL },

	/* What perf needs to be told, and we do not. */
	{ 'g', NULL, NULL, IN_RECORD, option__ignore, ALL_FIELDS, NULL },
	{ 0, "call-graph", "METHOD", IN_RECORD, check_method, ALL_FIELDS, NULL },
	{ 'm', "mmap-pages", "PAGES", IN_CAPTURE, option__ignore, ALL_FIELDS, NULL },
	{ 'z', "compression-level", "[LEVEL]", IN_CAPTURE & ~IN_TOP, option__ignore, ALL_FIELDS, NULL },
	{ 'N', "no-buildid-cache", NULL, IN_CAPTURE, option__ignore, ALL_FIELDS, NULL },
	{ 0, "all-cgroups", NULL, IN_CAPTURE, option__ignore, ALL_FIELDS, NULL },
	{ 'B', "no-buildid", NULL, IN_CAPTURE, option__ignore, ALL_FIELDS, NULL },
	{ 0, "no-bpf-event", NULL, IN_CAPTURE, option__ignore, ALL_FIELDS, NULL },
	{ 0 },
};
/* clang-format on */
