/* Opening perf events, for all that runs on a CPU or for one thread there. */
#pragma once

#include "capture/events/event.h"

#define ANY_THREAD UINT32_MAX

/*
 * Opens it disabled, in the group of `leader` unless that is -1. Its precision is lowered, as far
 * as it allows, to what the hardware has.
 */
__must_check struct error *event__open(struct event_spec *event, u32 cpu, int leader, int *fd);
/* The same for a thread, which may be ANY_THREAD. `*fd` is -1 for one that is gone, here and below.
 */
__must_check struct error *event__open_on_thread(struct event_spec *event, u32 tid, u32 cpu,
						 int *fd);
/* Opens an event that reports tasks and mappings, and wakes us after `watermark` bytes of that. */
__must_check struct error *event__open_tracker(u32 tid, u32 cpu, u32 watermark, int *fd);
/* Opens one that only holds a ring for others, and so outlasts their threads. */
__must_check struct error *event__open_ring(u32 cpu, u32 watermark, int *fd);

/* The errno with which we are kept from a thread's user code, or its kernel code; or zero. Thread
 * zero is ours. */
int event__refusal(u32 tid, u32 cpu, bool kernel);
/* Whether the kernel has PERF_FORMAT_LOST, as it does from 6.0. */
bool event__counts_losses(void);

/* False if the machine cannot sample it, whoever asks. */
bool event__is_supported(const struct event_spec *event, u32 cpu);
