/* Long work, on a thread of its own, so that the user is never left without an answer. */
#include <pthread.h>
#include <semaphore.h>

#include "base/clock.h"
#include "ui/tui/browser.h"
#include "ui/tui/terminal.h"

/* Work is shown after so long; then keys are looked for at this pace. */
#define NOTICE (20 * MILLISECOND)
#define TICK (10 * MILLISECOND)
#define REACTION (200 * MILLISECOND)

struct job {
	const char *doing;
	void (*work)(void *context);
	void *context;
	/* The screen may be drawn, and moved in, meanwhile. */
	bool beside;
	sem_t done;
};

static void *job__run(void *context)
{
	struct job *job = context;

	job->work(job->context);
	sem_post(&job->done);
	return NULL;
}

static bool job__ends_within(struct job *job, u64 patience)
{
	const struct timespec until = clock__to_timespec(clock__now() + patience);

	return !sem_clockwait(&job->done, CLOCK_MONOTONIC, &until);
}

static void job__show(const struct job *job, struct browser *browser, u64 time)
{
	struct terminal *terminal = browser__terminal(browser);
	struct place size = terminal__size(terminal);
	CLEANUP(line__free) struct line line = { 0 };

	line__format(&line, STYLE_BOLD, "%s... %.1f s", job->doing, (double)time / SECOND);
	line__pad_to(&line, STYLE_PLAIN, size.column);
	if (job->beside)
		browser__draw(browser, &line);
	else
		terminal__paint(terminal, (struct place){ size.row - 1 }, &line, 0);
	terminal__show(terminal, NULL);
}

static void job__do(struct job *job, struct browser *browser)
{
	u64 start = clock__now(), shown = 0;
	pthread_t thread;

	sem_init(&job->done, false, 0);
	if (!browser__terminal(browser) || pthread_create(&thread, NULL, job__run, job)) {
		job__run(job);
		return;
	}
	while (!job__ends_within(job, shown ? TICK : NOTICE)) {
		u64 time = clock__now() - start;

		/* Keys that came too soon to be an answer to the notice are meant for the outcome.
		 */
		bool moved = browser__take_keys(browser, job->beside && shown && time > REACTION);
		if (browser__terminal(browser) && (moved || !shown || time > shown + SECOND / 10))
			job__show(job, browser, shown = time);
	}
	pthread_join(thread, NULL);
}

void browser__work(struct browser *browser, const char *doing, void (*work)(void *context),
		   void *context)
{
	job__do(&(struct job){ doing, work, context, false }, browser);
}

void browser__work_beside(struct browser *browser, const char *doing, void (*work)(void *context),
			  void *context)
{
	job__do(&(struct job){ doing, work, context, browser__depth(browser) }, browser);
}
