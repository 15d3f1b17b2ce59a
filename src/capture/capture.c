#include "capture/capture.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/limit.h"
#include "base/privileges.h"
#include "capture/events/open.h"
#include "capture/importer.h"
#include "capture/rights.h"
#include "capture/ring/ring_sampler.h"
#include "capture/sampler.h"
#include "capture/traces.h"
#include "elf/debuginfod.h"
#include "symbols/kallsyms.h"

#define MAX_BINARIES_HELD 256

struct capture {
	struct capture_status status;
	struct schedule schedule;
	struct targets targets;
	struct source *source;
	/* With BPF there is the first of these; without it the second, if we may read it. */
	struct probe *probe;
	struct kallsyms *kallsyms;
	struct batch_queue queue;
	struct collector *collector;
	struct importer importer;
	int signals;
	sigset_t old_mask;
	bool finished;
};

static struct error *capture__take_signals(struct capture *capture, bool is_trial)
{
	static const int taken[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };
	struct sigaction hangup;
	sigset_t set;

	sigemptyset(&set);
	array__for_each(number, taken)
		sigaddset(&set, *number);
	/* Under nohup. */
	if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler == SIG_IGN)
		sigdelset(&set, SIGHUP);
	/* It has no report to save. */
	if (is_trial)
		sigemptyset(&set);

	capture->signals = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
	if (capture->signals < 0)
		return error__new("cannot watch for signals: %m");
	sigprocmask(SIG_BLOCK, &set, &capture->old_mask);
	return NULL;
}

void capture__return_signals(struct capture *capture)
{
	struct signalfd_siginfo repeated;

	if (capture->signals < 0)
		return;
	/* A second Ctrl-C, or the copy that sudo passes on, must not cost the user the report. */
	while (read(capture->signals, &repeated, sizeof(repeated)) > 0)
		continue;
	sigprocmask(SIG_SETMASK, &capture->old_mask, NULL);
	fd__close(&capture->signals);
}

static struct error *capture__open_bpf(struct capture *capture,
				       const struct capture_options *options)
{
	struct importer *importer = &capture->importer;

	if (options->no_bpf)
		return error__new("--no-bpf was given; leave it out");
	TRY(rights__against_bpf());
	TRY(sampler__open(&capture->status.plan.events, importer->formats, &capture->targets,
			  (struct probe_options){ .table_memory = options->table_memory,
						  .timed = options->timed,
						  .verbose = options->verbose },
			  &capture->source, &capture->probe));
	importer->kernel = kernel_names__new(probe__describe, capture->probe);
	importer->unwinder = unwinder__new(probe__tables(capture->probe), seats__wait_for_handlers,
					   probe__seats(capture->probe));
	return NULL;
}

static struct error *capture__open_ring(struct capture *capture)
{
	struct capture_status *status = &capture->status;
	struct importer *importer = &capture->importer;

	source__free(TAKE(capture->source));
	TRY(ring_sampler__open(&status->plan.events, &capture->targets, capture->schedule.delay,
			       &capture->source, &status->limits));
	if (!event__refusal(0, capture->targets.sampled_cpus.at[0], true)) {
		capture->kallsyms = kallsyms__read(file__open_regular(KALLSYMS_PATH));
		status->hidden_kernel = !capture->kallsyms;
	}
	importer->kernel = kernel_names__new(kallsyms__describe, capture->kallsyms);
	importer->ring = NEW(struct ring_log, .tasks = { capture->targets.config.hierarchies,
							 &importer->spaces, &importer->cgroups });
	return NULL;
}

static void capture__narrow_rights(const struct capture *capture,
				   const struct capture_options *options)
{
	bool contained = capture->targets.config.pid_namespace;

	rights__narrow((struct later_needs){
		.writes = options->saves || options->browses,
		.downloads = debuginfod__is_wanted(),
		.annotates = options->browses,
		.ends_command = options->command,
		.peers_are_capable = !geteuid() || (contained && !privileges__are_lent()),
	});
}

struct error *capture__open(const struct capture_options *options, struct capture **result)
{
	OWNED(capture__free)
	struct capture *capture = NEW(struct capture, .schedule = options->schedule,
				      .queue = BATCH_QUEUE_EMPTY, .signals = -1);
	struct capture_status *status = &capture->status;
	struct importer *importer = &capture->importer;

	if (options->command)
		TRY(command__fork(&status->command, options->command, options->takes_stdout));
	TRY(capture__take_signals(capture, options->is_trial));
	/* We hold several descriptors for each event on each CPU, and every mapped file. */
	limit__raise(RLIMIT_NOFILE);
	limit__raise(RLIMIT_MEMLOCK);

	TRY(targets__find(&capture->targets, &options->target, status->command.pid));
	TRY(event_plan__settle(&status->plan, &options->events, options->fields,
			       &capture->targets.sampled_cpus));
	vec__extend_to(&status->ledgers, status->plan.events.len);
	TRY(traces__read_formats(&status->plan, &importer->formats));

	OWNED(error__free) struct error *no_bpf = capture__open_bpf(capture, options);
	if (no_bpf && options->events.off_cpu)
		return error__new("--off-cpu needs BPF: %s", no_bpf->message);
	if (no_bpf) {
		TRY(capture__open_ring(capture));
		status->no_bpf = TAKE(no_bpf->message);
	}
	status->hidden_processes =
		rights__has(CAP_SYS_PTRACE) ? 0 : capture->source->tracker.hidden;
	importer->events = &status->plan.events;
	importer->timed_rows = options->timed_rows;
	if (importer->formats)
		tracepoints__name_functions(importer->formats, importer__function, importer);
	if (!options->is_trial)
		capture__narrow_rights(capture, options);
	*result = TAKE(capture);
	return NULL;
}

void capture__set_profile(struct capture *capture, struct profile *profile)
{
	importer__set_profile(&capture->importer, profile);
}

struct error *capture__start(struct capture *capture)
{
	capture->status.start = clock__now() + capture->schedule.delay;
	return collector__start(capture->source, &capture->status.command, capture->schedule,
				capture->signals, &capture->queue, &capture->collector);
}

bool capture__next(struct capture *capture, u64 patience)
{
	u64 deadline = clock__now() + patience;
	struct capture_status *status = &capture->status;

	while (clock__now() < deadline) {
		OWNED(batch__free)
		struct batch *batch = batch_queue__take(&capture->queue, deadline);

		if (batch)
			importer__add(&capture->importer, batch);
		if (batch && batch->is_drain) {
			vec__for_each(ledger, &batch->ledgers) {
				ledger__add(&status->ledgers.at[ledger - batch->ledgers.at],
					    ledger);
				ledger__add(&status->ledger, ledger);
			}
			status->duration += batch->end - batch->start;
			status->ending = batch->ending;
			return true;
		}
	}
	return false;
}

bool capture__holds_many_binaries(const struct capture *capture)
{
	return capture->importer.resolver.kept > MAX_BINARIES_HELD;
}

bool capture__enrich(struct capture *capture, struct enrichment wanted)
{
	return resolver__enrich(&capture->importer.resolver, wanted);
}

void capture__finish(struct capture *capture)
{
	struct capture_status *status = &capture->status;
	struct batch *batch;

	if (capture->finished)
		return;
	capture->finished = true;
	collector__stop(capture->collector);
	while ((batch = batch_queue__take(&capture->queue, 0)))
		batch__free(batch);
	command__end(&status->command, status->ending == ENDING_KEYBOARD);

	if (capture->probe)
		status->cost = probe__cost(capture->probe);
	if (capture->source)
		status->ring_bytes = source__ring_bytes(capture->source);
}

void capture_status__free(struct capture_status *status)
{
	event_plan__free(&status->plan);
	vec__free(&status->ledgers);
	free(status->limits);
	free(status->no_bpf);
}

void capture__free(struct capture *capture)
{
	if (!capture)
		return;
	capture__finish(capture);
	importer__free(&capture->importer);
	source__free(capture->source);
	kallsyms__free(capture->kallsyms);
	targets__free(&capture->targets);
	capture_status__free(&capture->status);
	capture__return_signals(capture);
	free(capture);
}

const struct capture_status *capture__status(const struct capture *capture)
{
	return &capture->status;
}

struct capture_status capture__take_status(struct capture *capture)
{
	struct capture_status status = capture->status;

	capture->status = (struct capture_status){ 0 };
	return status;
}
