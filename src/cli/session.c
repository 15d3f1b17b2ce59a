#include "cli/session.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/downloads.h"
#include "cli/facts.h"
#include "cli/jit_advice.h"
#include "cli/saver.h"
#include "cli/say.h"
#include "cli/warnings.h"
#include "ui/text/stats.h"

/* `record` starts its dictionaries afresh when they have this many entries. */
#define MAX_DICTIONARY (512 * KIB)
/* Binaries stay open until their inlined functions are read, which is done early at so many. */

#define STATUS_REFRESH SECOND

struct session {
	const struct settings *settings;
	bool keep;
	struct capture *capture;
	struct profile *profile;
	struct saver saver;
	/* By the time sampled: when the next file of a series is due. */
	u64 rotation;
	bool status_shown;
};

static void session__free(struct session *session)
{
	capture__free(session->capture);
	saver__free(&session->saver);
	profile__free(session->profile);
}

static void session__new_profile(struct session *session)
{
	struct profile *profile = profile__new();
	struct settings dated = *session->settings;

	dated.started = session->saver.series.latest ?: dated.started;

	capture__set_profile(session->capture, profile);
	facts__add(profile, &dated, capture__status(session->capture));
	profile__free(session->profile);
	session->profile = profile;
}

static void session__announce(const struct session *session)
{
	const struct capture_options *options = &session->settings->capture;
	const struct event_plan *plan = &capture__status(session->capture)->plan;
	OWNED(free) char *events = event_plan__describe(plan);

	warn_of_limits(capture__status(session->capture));
	if (!session->settings->quiet)
		say("sampling %s%s%s", events,
		    plan->fell_back ? " (no hardware counters here)" : "",
		    options->command || options->schedule.duration ? "" : "; Ctrl-C ends it");
}

static void session__clear_status(struct session *session)
{
	if (session->status_shown)
		fputs("\r\033[K", stderr);
	session->status_shown = false;
}

/* The cursor is left at the start of the line, so that what a command prints goes over it. */
static void session__show_status(struct session *session)
{
	const struct capture_status *status = capture__status(session->capture);
	struct pen pen = pen__for(stderr);
	u64 now = clock__now();

	if (session->settings->quiet || pen.width == TEXT_UNLIMITED ||
	    now < status->start + STATUS_REFRESH || tcgetpgrp(STDERR_FILENO) != getpgrp())
		return;
	pen.width--;
	pen__format(&pen, "bpfprof: %" PRIu64 " s, %" PRIu64 " samples, %" PRIu64 " lost",
		    (now - status->start) / SECOND, status->ledger.counts[LEDGER_RECORDED],
		    ledger__sum(&status->ledger, ledger_losses));
	fputs("\033[K\r", stderr);
	session->status_shown = true;
}

/* Downloads wait until sampling is over. */
static void session__enrich(struct session *session, bool last)
{
	OWNED(debuginfod__close)
	struct debuginfod *servers = last ? downloads__open(session->settings->quiet) : NULL;
	const struct input_wishes *wishes = &session->settings->input.wishes;
	struct enrichment wanted = { .inlines = session->saver.path || wishes->inlines,
				     .lines = session->saver.path || wishes->lines,
				     .servers = servers,
				     .again = session->rotation && !last };

	/* A download may take any time, so let Ctrl-C end it. */
	if (servers)
		capture__return_signals(session->capture);
	if (capture__enrich(session->capture, wanted) && session->saver.recorder)
		recorder__frames_renamed(session->saver.recorder);
}

/* Files part between two drains, so each sample is in just one. */
static struct error *session__rotate(struct session *session)
{
	const struct capture_status *status = capture__status(session->capture);
	u64 length = session->settings->saving.rotate;

	session__enrich(session, false);
	TRY(saver__end(&session->saver, session->profile));
	TRY(saver__rotate(&session->saver, clock__to_wall(status->start + status->duration)));
	session__new_profile(session);
	session->rotation = (status->duration / length + 1) * length;
	/* Else the heap stays as large as the busiest file has ever made it. */
	malloc_trim(0);
	return NULL;
}

static struct error *session__take_drain(struct session *session)
{
	const struct capture_status *status = capture__status(session->capture);
	struct recorder *recorder = session->saver.recorder;
	bool forgets = recorder && !session->keep;
	bool full = profile__dictionary_size(session->profile) > MAX_DICTIONARY && !status->ending;

	/* pprof's format has no segments, so its file ends early instead. */
	if (session->rotation && !status->ending &&
	    (status->duration >= session->rotation || (full && !recorder)))
		return session__rotate(session);
	if ((full && forgets) || capture__holds_many_binaries(session->capture))
		session__enrich(session, false);
	TRY(saver__add(&session->saver, session->profile));
	if (full && forgets) {
		session__new_profile(session);
		recorder__new_segment(recorder);
	} else if (forgets) {
		profile__forget_counts(session->profile);
		recorder__counts_forgotten(recorder);
	}
	return NULL;
}

static struct error *session__sample(struct session *session)
{
	const struct capture_status *status = capture__status(session->capture);

	while (!status->ending) {
		if (capture__next(session->capture, STATUS_REFRESH))
			TRY(session__take_drain(session));
		if (!status->ending)
			session__show_status(session);
	}
	return NULL;
}

static void session__conclude(const struct session *session)
{
	const struct capture_status *status = capture__status(session->capture);
	const struct command *command = &status->command;
	u64 samples = status->ledger.counts[LEDGER_RECORDED];
	OWNED(free) char *saved = saver__describe(&session->saver);
	OWNED(free) char *cause = NULL;

	if (status->ending == ENDING_COMMAND_EXITED)
		cause = alloc__format("%s exited with status %d; ", command->arguments[0],
				      command->status);
	else if (status->ending == ENDING_TARGET_EXITED)
		cause = alloc__string("the target exited; ");
	if (!session->settings->quiet)
		say("%s%" PRIu64 " sample%s in %.2f s%s", cause ?: "", samples,
		    samples == 1 ? "" : "s", (double)status->duration / SECOND, saved);
	warn_of_outcome(status);
	/* Otherwise the report says it. */
	if (!session->keep)
		warn_of_jits(session->profile);
}

struct error *session__run(const struct settings *settings, const char *path, bool keep,
			   struct session_result *result)
{
	CLEANUP(session__free)
	struct session session = { .settings = settings,
				   .keep = keep,
				   .rotation = settings->saving.rotate };
	struct capture_options options = settings->capture;

	options.timed = settings->stats;
	options.saves = path && strcmp(path, "-") != 0;
	options.timed_rows |= path && !settings->saving.pprof;
	options.fields |= path ? SAMPLE_TRACE : 0;
	options.takes_stdout = path && !strcmp(path, "-");
	/* First, while Ctrl-C still ends the wait for a FIFO's reader. */
	if (path)
		TRY(saver__open(&session.saver, &settings->saving, path,
				settings->started + options.schedule.delay));
	TRY(capture__open(&options, &session.capture));
	/* The command has been forked, and keeps its own. A failed write is an error to report. */
	signal(SIGXFSZ, SIG_IGN);
	sighandler_t on_broken_pipe = signal(SIGPIPE, SIG_IGN);

	session__new_profile(&session);
	TRY(saver__begin(&session.saver));
	TRY(capture__start(session.capture));
	session__announce(&session);

	struct error *error = session__sample(&session);
	session__clear_status(&session);
	TRY(error);
	capture__finish(session.capture);
	session__enrich(&session, true);
	TRY(saver__end(&session.saver, session.profile));
	session__conclude(&session);
	signal(SIGPIPE, on_broken_pipe);

	*result = (struct session_result){ capture__take_status(session.capture),
					   keep ? TAKE(session.profile) : NULL };
	return NULL;
}

void session_result__free(struct session_result *result)
{
	capture_status__free(&result->status);
}

void session__print_stats(const struct settings *settings, const struct session_result *result)
{
	if (!settings->stats)
		return;
	stats__print_ledgers(stderr, &result->status);
	if (result->profile)
		stats__print_cuts(stderr, result->profile);
	stats__print_cost(stderr, &result->status);
}
