/* Opening perf events, for all that runs on a CPU. */
#pragma once

#include "capture/events/event.h"

/*
 * Opens it disabled, in the group of `leader` unless that is -1. Its precision is lowered, as far
 * as it allows, to what the hardware has.
 */
__must_check struct error *event__open(struct event_spec *event, u32 cpu, int leader, int *fd);
/* Opens an event that reports tasks and mappings, and wakes us after `watermark` bytes of that. */
__must_check struct error *event__open_tracker(u32 cpu, u32 watermark, int *fd);

/* False if the machine cannot sample it, whoever asks. */
bool event__is_supported(const struct event_spec *event, u32 cpu);
