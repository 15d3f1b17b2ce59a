/*
 * Time off the CPU, in a profile. A sample of `off-cpu` is a thread leaving a CPU, and its period
 * the nanoseconds until it was back; so a wait that began in an earlier drain has no samples. Each
 * stack ends in a frame that says what the thread waited for, which every view and format carries.
 */
#pragma once

#include "profile/sort_key.h"

#define OFF_CPU_EVENT "off-cpu"
/* Never recorded: it is made from cpu-clock and off-cpu. */
#define WALL_CLOCK_EVENT "wall-clock"
/* Of a first event that is sampled so many times in a second of CPU time. */
#define FREQUENCY_FACT "frequency"
/* With it, time in the kernel may be missing. */
#define WITHOUT_BPF_FACT "sampled without BPF"

/* The frame that ends a wait's stack. */
frame_id profile__wait_frame(struct profile *profile, bool runnable);

/* Its stacks may end in such frames, and only its period means much. */
bool event_has_waits(const char *name);
/* Adds WALL_CLOCK_EVENT after the others, if the profile has both of its parts. */
void profile__add_wall_clock(struct profile *profile);
/* For a whole command, sampled without off-cpu: its CPU time in nanoseconds, if that is known. */
bool profile__command_cpu_time(const struct profile *profile, u64 *time);

/* The sort keys `state` and `blocked_in`. */
u64 state_value(const struct site *site);
const char *state_text(const struct profile *profile, u64 value, struct key_buffer *buffer);
u64 blocked_in_value(const struct site *site);
