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

#define NEVER UINT64_MAX
#define TARGET_CHECK (100 * MILLISECOND)
/* After news, let more gather: a storm of forks then costs a bounded number of wake-ups. */
#define REST (500 * MICROSECOND)
/* If nobody takes the batches, the kernel's tables fill instead, and the ledger says so. */
#define MAX_QUEUED (256 * MIB)
#define NICENESS (-20)

struct collector {
	struct sampler *sampler;
	struct command *command;
	struct schedule schedule;
	struct batch_queue *queue;
	int signals, cancel, poller;
	pthread_t thread;
	/* When each thing is next due. */
	u64 begin, finish, drain, check;
	u64 last_drain;
};

static void collector__begin(struct collector *collector)
{
	sampler__enable(collector->sampler, true);
	collector->last_drain = clock__now();
	collector->begin = NEVER;
	collector->drain = collector->last_drain + collector->schedule.interval;
	if (collector->schedule.duration)
		collector->finish = collector->last_drain + collector->schedule.duration;
}

static void collector__drain(struct collector *collector, enum ending ending)
{
	struct batch *batch = sampler__drain(collector->sampler, collector->last_drain);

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
		if (targets__are_gone(collector->sampler->targets))
			return ENDING_TARGET_EXITED;
		collector->check = now + TARGET_CHECK;
	}
	if (now >= collector->begin)
		collector__begin(collector);
	if (due)
		collector->drain += ((now - collector->drain) / interval + 1) * interval;
	if (collector->queue->bytes >= MAX_QUEUED)
		return ENDING_NOT_YET;
	if (due || collector->sampler->filling)
		collector__drain(collector, ENDING_NOT_YET);

	struct batch *spills = sampler__spills(collector->sampler);
	if (spills)
		batch_queue__put(collector->queue, spills);
	return ENDING_NOT_YET;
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
		int count = epoll_wait(collector->poller, ready, ARRAY_SIZE(ready),
				       clock__timeout(next));
		bool signalled = false;

		for (int i = 0; i < count; i++)
			signalled |= ready[i].data.fd == collector->signals ||
				     ready[i].data.fd == collector->cancel;
		sampler__listen(collector->sampler);
		if (signalled)
			ending = collector__signalled(collector);
		ending = ending ?: collector__keep_time(collector);
		if (!ending && count > 0)
			usleep(REST / MICROSECOND);
	}
	sampler__enable(collector->sampler, false);
	collector__drain(collector, ending);
	return NULL;
}

static void collector__free(struct collector *collector)
{
	fd__close(&collector->cancel);
	fd__close(&collector->poller);
	free(collector);
}
DEFINE_OWNED(struct collector, collector__free)

struct error *collector__start(struct sampler *sampler, struct command *command,
			       struct schedule schedule, int signals, struct batch_queue *queue,
			       struct collector **result)
{
	OWNED(collector__free)
	struct collector *collector = NEW(
		struct collector, .sampler = sampler, .command = command, .schedule = schedule,
		.queue = queue, .signals = signals,
		.cancel = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
		.poller = epoll_create1(EPOLL_CLOEXEC), .begin = clock__now() + schedule.delay,
		.finish = NEVER, .drain = NEVER, .check = sampler->targets->tasks.len ? 0 : NEVER);
	CLEANUP(vec__free) u32_vec fds = { 0 };

	vec__push(&fds, signals);
	vec__push(&fds, collector->cancel);
	sampler__descriptors(sampler, &fds);
	vec__for_each(fd, &fds) {
		if (epoll_ctl(collector->poller, EPOLL_CTL_ADD, *fd,
			      &(struct epoll_event){ EPOLLIN, .data.fd = *fd }))
			return error__new("cannot wait for the kernel's events: %m");
	}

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
