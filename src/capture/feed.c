#include "capture/feed.h"

#include <errno.h>
#include <malloc.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "profile/survivors.h"

#define DECAY_INTERVAL (2 * SECOND)
#define DECAY_KEPT 7
#define DECAY_OF 8
/* How soon the thread sees what it is asked. */
#define PATIENCE (100 * MILLISECOND)
/* The profile is rebuilt when this much of it is dead, and more than is alive. */
#define MAX_DEAD (16 * KIB)

/* After reading DWARF, wait so many times as long as that took. */
static const u64 dwarf_rests[] = { [DWARF_FOR_STACKS] = 200, [DWARF_FOR_KEYS] = 10 };

struct feed {
	struct capture *capture;
	pthread_t thread;
	bool started;
	int ready;
	pthread_mutex_t lock;
	struct feed_news news;
	_Atomic bool stopping, zeroing;
	_Atomic enum dwarf_need need;

	/* The rest is the thread's. Times are of sampling, since its start. */
	struct profile *profile;
	u64 interval, refreshed, decayed, seed;
	/* When DWARF was last read, by the clock, and the CPU time that it took. */
	u64 dwarf_time, dwarf_cost;
	enum dwarf_need need_met;
	/* All rows have been offered. */
	bool shown;
};

static size_t size_with_strings(const struct profile *profile)
{
	return profile__dictionary_size(profile) + profile->strings.texts.len;
}

static void feed__read_dwarf(struct feed *feed)
{
	enum dwarf_need need = feed->need;
	bool rested = clock__now() >= feed->dwarf_time + feed->dwarf_cost * dwarf_rests[need];

	if (need > feed->need_met || (need && (rested || capture__status(feed->capture)->ending))) {
		u64 before = clock__read(CLOCK_THREAD_CPUTIME_ID);

		capture__enrich(feed->capture,
				(struct enrichment){ .inlines = true, .lines = true });
		feed->dwarf_cost = clock__read(CLOCK_THREAD_CPUTIME_ID) - before;
		feed->dwarf_time = clock__now();
	}
	feed->need_met = MAX(feed->need_met, need);
}

static void feed__rebuild(struct feed *feed)
{
	struct profile *old = feed->profile;

	feed->profile = profile__survivors(old);
	capture__set_profile(feed->capture, feed->profile);
	profile__free(old);
	/* Or else one busy minute would set the size of the process for good. */
	malloc_trim(0);
}

static void feed__offer(struct feed *feed)
{
	const struct capture_status *status = capture__status(feed->capture);

	feed__read_dwarf(feed);

	struct feed_news news = { profile__survivors(feed->profile), status->ending,
				  status->ending ? status->command.status : 0 };
	size_t alive = size_with_strings(news.profile);

	pthread_mutex_lock(&feed->lock);
	feed->news = news;
	eventfd_write(feed->ready, 1);
	pthread_mutex_unlock(&feed->lock);

	feed->shown = true;
	if (!status->ending && (size_with_strings(feed->profile) > 2 * alive + MAX_DEAD ||
				capture__holds_many_binaries(feed->capture)))
		feed__rebuild(feed);
}

static bool feed__is_taken(struct feed *feed)
{
	pthread_mutex_lock(&feed->lock);

	bool taken = !feed->news.profile;
	pthread_mutex_unlock(&feed->lock);
	return taken;
}

/* A drain may come a little before its time, or much, when the kernel's tables fill. */
static void feed__take_drain(struct feed *feed)
{
	const struct capture_status *status = capture__status(feed->capture);
	u64 now = status->duration + MIN(feed->interval, DECAY_INTERVAL) / 8;

	feed->shown = false;
	if (status->ending)
		capture__finish(feed->capture);
	if (status->ending || now < feed->refreshed + feed->interval)
		return;
	feed->refreshed = now - now % feed->interval;
	/* A slow taker misses a refresh, and has its samples in the next. */
	if (feed__is_taken(feed))
		feed__offer(feed);
	for (; now >= feed->decayed + DECAY_INTERVAL; feed->decayed += DECAY_INTERVAL)
		profile__decay(feed->profile, DECAY_KEPT, DECAY_OF, &feed->seed);
}

/* It outlasts the sampling, since another view may yet need DWARF. */
static void *feed__run(void *context)
{
	struct feed *feed = context;
	const struct capture_status *status = capture__status(feed->capture);

	while (!feed->stopping) {
		if (status->ending) {
			if ((!feed->shown || feed->need > feed->need_met) && feed__is_taken(feed))
				feed__offer(feed);
			usleep(PATIENCE / MICROSECOND);
			continue;
		}
		if (feed->zeroing && feed->shown)
			table__free(&feed->profile->rows);
		if (capture__next(feed->capture, PATIENCE))
			feed__take_drain(feed);
	}
	return NULL;
}

struct error *feed__start(struct capture *capture, struct profile *profile, u64 interval,
			  bool zeroing, struct feed **result)
{
	OWNED(feed__free)
	struct feed *feed =
		NEW(struct feed, .capture = capture, .profile = profile, .interval = interval,
		    .zeroing = zeroing, .lock = PTHREAD_MUTEX_INITIALIZER,
		    .ready = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));

	if (feed->ready < 0)
		return error__new("cannot wait for samples: %m");
	capture__set_profile(capture, profile);
	feed__offer(feed);
	TRY(capture__start(capture));
	errno = pthread_create(&feed->thread, NULL, feed__run, feed);
	if (errno)
		return error__new("cannot start a thread: %m");
	feed->started = true;
	*result = TAKE(feed);
	return NULL;
}

void feed__free(struct feed *feed)
{
	feed->stopping = true;
	if (feed->started)
		pthread_join(feed->thread, NULL);
	capture__set_profile(feed->capture, NULL);
	profile__free(feed->news.profile);
	profile__free(feed->profile);
	fd__close(&feed->ready);
	free(feed);
}

int feed__descriptor(const struct feed *feed)
{
	return feed->ready;
}

bool feed__take(struct feed *feed, struct feed_news *news)
{
	eventfd_t count;

	pthread_mutex_lock(&feed->lock);
	eventfd_read(feed->ready, &count);
	*news = feed->news;
	feed->news.profile = NULL;
	pthread_mutex_unlock(&feed->lock);
	if (news->ending)
		capture__return_signals(feed->capture);
	return news->profile;
}

void feed__set_zeroing(struct feed *feed, bool zeroing)
{
	feed->zeroing = zeroing;
}

bool feed__is_zeroing(const struct feed *feed)
{
	return feed->zeroing;
}

enum dwarf_need dwarf_need__of(const struct view *view)
{
	struct input_wishes wishes = view__wishes(view);

	/* A filter or a key that looks for a name must not miss an inlined function for long. */
	bool by_name =
		view->filter.parent || view->filter.through || view->filter.neighbours.symbol;

	if (view__traits(view) & (KEY_NEEDS_INLINES | KEY_NEEDS_LINES) ||
	    (wishes.inlines && by_name))
		return DWARF_FOR_KEYS;
	return wishes.inlines ? DWARF_FOR_STACKS : DWARF_UNUSED;
}

void feed__set_need(struct feed *feed, enum dwarf_need need)
{
	feed->need = need;
}
