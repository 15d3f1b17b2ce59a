/* The report, live: in the browser, or as a table at each refresh. */
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/output.h"
#include "capture/feed.h"
#include "cli/browse.h"
#include "cli/commands.h"
#include "cli/facts.h"
#include "cli/say.h"
#include "cli/session.h"
#include "cli/warnings.h"

#define USUAL_ENTRIES 25

static int compare_periods(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(*(const u64 *)right, *(const u64 *)left);
}

/* Keeps the heaviest leaves, and the levels above them. Returns how many leaves are dropped. */
static size_t keep_heaviest(struct hist *hist, size_t count)
{
	OWNED(free) bool *kept = alloc__zeroed(hist->entries.len, sizeof(*kept));
	CLEANUP(vec__free) u64_vec periods = { 0 };

	vec__for_each(id, &hist->lines) {
		if (hist__is_leaf(hist, *id))
			vec__push(&periods, hist->entries.at[*id].total.period);
	}
	if (periods.len <= count)
		return 0;
	vec__sort(&periods, compare_periods, NULL);

	u64 least = periods.at[count - 1];
	size_t ties = count - vec__partition_point(period, &periods, *period > least);
	vec__for_each(id, &hist->lines) {
		u64 period = hist->entries.at[*id].total.period;

		if (!hist__is_leaf(hist, *id) || period < least || (period == least && !ties))
			continue;
		ties -= period == least;
		for (entry_id up = *id; up != ENTRY_ROOT; up = hist->entries.at[up].parent)
			kept[up] = true;
	}
	vec__retain(id, &hist->lines, kept[*id]);
	return periods.len - count;
}

static void print_tables(FILE *out, const struct settings *settings, const struct profile *profile)
{
	time_t now = time(NULL);
	char date[32];

	strftime(date, sizeof(date), "%F %T", localtime_r(&now, &(struct tm){ 0 }));
	for (event_id event = EVENT_FIRST; event < profile->events.len; event++) {
		OWNED(hist__free) struct hist *hist = hist__new(profile, &settings->view, event);
		size_t dropped = keep_heaviest(hist, settings->top.entries ?: USUAL_ENTRIES);

		/* Counts that decay are of no one stretch of time. */
		hist->duration = 0;
		if (!settings->table.bare)
			fprintf(out, "# %s, %" PRIu64 " recorded in %.2f s\n", date,
				profile->events.at[event].ledger.counts[LEDGER_RECORDED],
				(double)profile->duration / SECOND);
		hist_table__print(settings__pen(settings, out), hist, &settings->table);
		if (dropped && !settings->table.bare)
			fprintf(out, "# and %zu lighter rows; -E shows more\n", dropped);
		fputc('\n', out);
	}
}

static struct error *print_refreshes(const struct settings *settings, struct feed *feed)
{
	CLEANUP(output__close) struct output output = { 0 };
	struct feed_news news = { 0 };

	TRY(output__open(&output, "-", 0, false));
	feed__set_need(feed, dwarf_need__of(&settings->view));
	while (!news.ending) {
		poll(&(struct pollfd){ feed__descriptor(feed), POLLIN }, 1, -1);
		if (!feed__take(feed, &news))
			continue;

		OWNED(profile__free) struct profile *profile = news.profile;
		if (profile->duration || news.ending)
			print_tables(output.stream, settings, profile);
		TRY(output__flush(&output));
	}
	return NULL;
}

/* The browser has the terminal, so a command that starts now gets /dev/null in its place. */
static struct error *open_off_terminal(const struct capture_options *options,
				       struct capture **capture)
{
	CLEANUP(fd__close) int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	int saved[STDERR_FILENO + 1];

	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		saved[fd] = isatty(fd) ? fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
		if (saved[fd] >= 0)
			dup2(nothing, fd);
	}

	struct error *error = capture__open(options, capture);
	for (int fd = 0; fd <= STDERR_FILENO; fd++) {
		if (saved[fd] >= 0)
			dup2(saved[fd], fd);
		fd__close(&saved[fd]);
	}
	return error;
}

static struct error *show(const struct settings *settings, struct capture *capture, bool browsing)
{
	struct profile *profile = profile__new();
	OWNED(feed__free) struct feed *feed = NULL;

	warn_of_limits(capture__status(capture));
	facts__add(profile, settings, capture__status(capture));
	TRY(feed__start(capture, profile, settings->capture.schedule.interval, settings->top.zero,
			&feed));
	if (!browsing)
		return print_refreshes(settings, feed);

	OWNED(browser__free) struct browser *browser = browser__new_live(feed);
	return browse__rows(settings, browser);
}

struct error *cmd_top(struct settings *settings, int *status)
{
	struct capture_options options = settings->capture;
	OWNED(capture__free) struct capture *capture = NULL;
	bool browsing;

	TRY(browse__decide(settings, true, &browsing));
	options.timed = settings->stats;
	options.browses = browsing;
	TRY(browsing && options.command && !options.verbose ? open_off_terminal(&options, &capture)
							    : capture__open(&options, &capture));
	/* The command has been forked, and keeps its own. It must be ended when our reader goes. */
	signal(SIGPIPE, SIG_IGN);
	TRY(show(settings, capture, browsing));
	capture__finish(capture);

	const struct session_result result = { *capture__status(capture) };
	if (result.status.ending == ENDING_TARGET_EXITED && !settings->quiet)
		say("the target exited");
	else if (result.status.ending == ENDING_COMMAND_EXITED && !settings->quiet)
		say("%s exited with status %d", options.command[0], result.status.command.status);
	warn_of_outcome(&result.status);
	session__print_stats(settings, &result);
	*status = result.status.command.status;
	return NULL;
}
