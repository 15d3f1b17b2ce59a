#include "cli/facts.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "capture/procfs.h"
#include "profile/off_cpu.h"
#include "symbols/kallsyms.h"

/* With it, samples of cycles tell CPU time. */
static void add_frequency(struct profile *profile, const struct event_spec *event)
{
	OWNED(free) char *rate = alloc__format("%llu", event->attributes.sample_freq);

	if (event->attributes.freq && !strcmp(event->name, "cycles"))
		profile__add_fact(profile, FREQUENCY_FACT, rate);
}

void facts__add(struct profile *profile, const struct settings *settings,
		const struct capture_status *status)
{
	const struct capture_options *capture = &settings->capture;
	OWNED(free) char *cpus = alloc__format("%ld", sysconf(_SC_NPROCESSORS_ONLN));
	size_t size = 0;
	OWNED(free) char *arguments = file__read(&size, "/proc/self/cmdline");
	OWNED(free) char *cmdline = join_arguments(arguments ?: "", size);
	OWNED(free) char *build_id = kernel__build_id();
	struct utsname system;

	uname(&system);
	profile__add_date(profile, settings->started);
	profile->host = profile__string(profile, system.nodename);
	profile__add_fact(profile, "hostname", system.nodename);
	profile__add_fact(profile, RELEASE_FACT, system.release);
	profile__add_fact(profile, KERNEL_BUILD_ID_FACT, build_id);
	profile__add_fact(profile, "arch", system.machine);
	profile__add_fact(profile, "nrcpus online", cpus);
	profile__add_fact(profile, "cmdline", cmdline);
	profile__add_fact(profile, WITHOUT_BPF_FACT, status->limits ?: "");
	add_frequency(profile, &status->plan.events.at[0]);
	profile->whole_run = capture->command && target_spec__is_empty(&capture->target) &&
			     !capture->schedule.duration && !settings->saving.rotate;
}
