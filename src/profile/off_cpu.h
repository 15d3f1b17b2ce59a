/*
 * Time off the CPU, in a profile. A sample of `off-cpu` is a thread leaving a CPU, and its period
 * the nanoseconds until it was back; so a wait that began in an earlier drain has no samples. Each
 * stack ends in a frame that says what the thread waited for, which every view and format carries.
 */
#pragma once

#include "profile/profile.h"

#define OFF_CPU_EVENT "off-cpu"
/* Never recorded: it is made from cpu-clock and off-cpu. */
#define WALL_CLOCK_EVENT "wall-clock"
/* Of a first event that is sampled so many times in a second of CPU time. */
#define FREQUENCY_FACT "frequency"
/* With it, time in the kernel may be missing. */
#define WITHOUT_BPF_FACT "sampled without BPF"

/* The last two are the offsets of the frames that end waits. Recordings hold those. */
enum thread_state {
	STATE_RUNNING,
	STATE_SLEEPING,
	STATE_RUNNABLE,
};

/* The frame that ends a wait's stack. */
frame_id profile__wait_frame(struct profile *profile, bool runnable);
enum thread_state profile__thread_state(const struct profile *profile, const struct frame *leaf);

/* Its stacks may end in such frames, and only its period means much. */
bool event_has_waits(const char *name);
/* Adds WALL_CLOCK_EVENT after the others, if the profile has both of its parts. */
void profile__add_wall_clock(struct profile *profile);
/* For a whole command, sampled without off-cpu: its CPU time in nanoseconds, if that is known. */
bool profile__command_cpu_time(const struct profile *profile, u64 *time);
