/* The thread that keeps a source empty, keeps time, and decides when sampling is over. */
#pragma once

#include "capture/command.h"
#include "capture/source.h"

/* In nanoseconds. A duration of zero has no end. */
struct schedule {
	u64 delay, duration, interval;
};

struct collector;

/*
 * Starts sampling, releases the command, and puts each drain in `queue`; the last has an ending.
 * The source and the command belong to the thread until it is stopped. `signals` is a signalfd.
 */
__must_check struct error *collector__start(struct source *source, struct command *command,
					    struct schedule schedule, int signals,
					    struct batch_queue *queue,
					    struct collector **collector);
/* Ends the thread, unless it has ended, and frees it. */
void collector__stop(struct collector *collector);
