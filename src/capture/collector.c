#include "capture/collector.h"

#include <errno.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "capture/cpu_watch.h"

#define NEVER UINT64_MAX
#define TARGET_CHECK (100 * MILLISECOND)
/* After news, let more gather: a storm of forks then costs a bounded number of wake-ups. */
#define REST (500 * MICROSECOND)
/* If nobody takes the batches, the kernel's tables fill instead, and the ledger says so. */
#define MAX_QUEUED (256 * MIB)
#define NICENESS (-20)

struct collector {
	struct source *source;
	struct command *command;
	struct schedule schedule;
	struct batch_queue *queue;
	int signals, cancel, cpu_watch, poller;
	pthread_t thread;
	/* When each thing is next due. */
	u64 begin, finish, drain, check;
	u64 last_drain;
};

static void collector__begin(struct collector *collector)
{
	source__enable(collector->source, true);
	collector->last_drain = clock__now();
	collector->begin = NEVER;
	collector->drain = collector->last_drain + collector->schedule.interval;
	if (collector->schedule.duration)
		collector->finish = collector->last_drain + collector->schedule.duration;
}

static void collector__drain(struct collector *collector, enum ending ending)
{
	struct batch *batch = source__drain(collector->source, collector->last_drain);

	/* The end may come during the delay. */
	batch->start = batch->start ?: batch->end;
	batch->ending = ending;
	collector->last_drain = batch->end;
	batch_queue__put(collector->queue, batch);
}

static enum ending collector__signalled(struct collector *collector)
{
	struct signalfd_siginfo signal;
	eventfd_t cancelled;

	while (read(collector->signals, &signal, sizeof(signal)) > 0) {
		if (signal.ssi_signo != SIGCHLD)
			return signal.ssi_code == SI_KERNEL ? ENDING_KEYBOARD : ENDING_SIGNAL;
		if (command__wait(collector->command, 0))
			return ENDING_COMMAND_EXITED;
	}
	return eventfd_read(collector->cancel, &cancelled) ? ENDING_NOT_YET : ENDING_CANCELLED;
}

static enum ending collector__keep_time(struct collector *collector)
{
	u64 now = clock__now(), interval = collector->schedule.interval;
	bool due = now >= collector->drain;

	if (now >= collector->finish)
		return ENDING_DURATION;
	if (now >= collector->check) {
		if (targets__are_gone(collector->source->targets))
			return ENDING_TARGET_EXITED;
		collector->check = now + TARGET_CHECK;
	}
	if (now >= collector->begin)
		collector__begin(collector);
	if (due)
		collector->drain += ((now - collector->drain) / interval + 1) * interval;
	if (collector->queue->bytes >= MAX_QUEUED)
		return ENDING_NOT_YET;
	due |= jit_watch__look(&collector->source->tracker.jits, now) && collector->source->enabled;
	if (due || collector->source->filling)
		collector__drain(collector, ENDING_NOT_YET);

	struct batch *unwalked = collector->source->methods->unwalked(collector->source);
	if (unwalked)
		batch_queue__put(collector->queue, unwalked);
	return ENDING_NOT_YET;
}

static bool collector__watch(struct collector *collector)
{
	CLEANUP(vec__free) u32_vec fds = { 0 };

	vec__push(&fds, collector->signals);
	vec__push(&fds, collector->cancel);
	if (collector->cpu_watch >= 0)
		vec__push(&fds, collector->cpu_watch);
	source__descriptors(collector->source, &fds);

	/* A new one, since the kernel may keep an event that we have closed, and with it its place
	 * here. */
	fd__close(&collector->poller);
	collector->poller = epoll_create1(EPOLL_CLOEXEC);
	if (collector->poller < 0 || collector->cancel < 0)
		return false;
	vec__for_each(fd, &fds) {
		if (epoll_ctl(collector->poller, EPOLL_CTL_ADD, *fd,
			      &(struct epoll_event){ EPOLLIN, .data.fd = *fd }))
			return false;
	}
	return true;
}

static void collector__add_cpus(struct collector *collector)
{
	u32 cpu;

	while (cpu_watch__next(collector->cpu_watch, &cpu)) {
		source__add_cpu(collector->source, cpu);
		collector->source->cpus_missed += !collector__watch(collector);
	}
}

static void *collector__run(void *context)
{
	struct collector *collector = context;
	enum ending ending = ENDING_NOT_YET;
	struct epoll_event ready[16];

	/* On a busy machine, too, we must reach a file before its short process is gone. */
	setpriority(PRIO_PROCESS, gettid(), NICENESS);
	while (!ending) {
		u64 next = MIN(MIN(collector->begin, collector->finish),
			       MIN(collector->drain, collector->check));
		int count = epoll_wait(
			collector->poller, ready, ARRAY_SIZE(ready),
			clock__timeout(MIN(next, collector->source->tracker.jits.due ?: NEVER)));
		bool signalled = false;

		for (int i = 0; i < count; i++) {
			signalled |= ready[i].data.fd == collector->signals ||
				     ready[i].data.fd == collector->cancel;
			if (ready[i].data.fd == collector->cpu_watch)
				collector__add_cpus(collector);
		}
		collector->source->methods->listen(collector->source);
		if (signalled)
			ending = collector__signalled(collector);
		ending = ending ?: collector__keep_time(collector);
		if (!ending && count > 0)
			usleep(REST / MICROSECOND);
	}
	source__enable(collector->source, false);
	collector__drain(collector, ending);
	return NULL;
}

static void collector__free(struct collector *collector)
{
	fd__close(&collector->cancel);
	fd__close(&collector->cpu_watch);
	fd__close(&collector->poller);
	free(collector);
}
DEFINE_OWNED(struct collector, collector__free)

struct error *collector__start(struct source *source, struct command *command,
			       struct schedule schedule, int signals, struct batch_queue *queue,
			       struct collector **result)
{
	OWNED(collector__free)
	struct collector *collector = NEW(
		struct collector, .source = source, .command = command, .schedule = schedule,
		.queue = queue, .signals = signals,
		.cancel = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), .cpu_watch = cpu_watch__open(),
		.poller = -1, .begin = clock__now() + schedule.delay, .finish = NEVER,
		.drain = NEVER, .check = source->targets->tasks.len ? 0 : NEVER);

	if (!collector__watch(collector))
		return error__new(
			"cannot wait for the kernel's events: %m; raise the limit with ulimit -n");
	if (!schedule.delay)
		collector__begin(collector);
	if (command->pid)
		TRY(command__release(command));
	errno = pthread_create(&collector->thread, NULL, collector__run, collector);
	if (errno)
		return error__new("cannot start a thread: %m");
	*result = TAKE(collector);
	return NULL;
}

void collector__stop(struct collector *collector)
{
	if (!collector)
		return;
	eventfd_write(collector->cancel, 1);
	pthread_join(collector->thread, NULL);
	collector__free(collector);
}
