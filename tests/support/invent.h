/* Profiles of invented samples. */
#pragma once

#include "profile/profile.h"

struct sample {
	u64 count;
	/*
	 * Frames from the root, joined by " > ". A frame is [BINARY!]NAME, by default in `app`; the
	 * binary `kernel` is the kernel. After the name, #N tells apart functions that share it,
	 * and
	 * @N is an instruction. [incomplete], [unknown] and names like app+0x10 mean what they say.
	 */
	const char *stack;
	/* By default: app, 1, the pid, 0, and the comm. */
	const char *comm;
	u32 pid, tid, cpu;
	const char *cmdline;
	/* By default: ten for each sample, and cpu-clock. */
	u64 period;
	const char *event;
};

/* Also keeps the ledger. */
void invent__add(struct profile *profile, const struct sample *sample);
struct profile *invent__profile(const struct sample *samples, size_t count);
#define INVENT(...)                                             \
	invent__profile((const struct sample[]){ __VA_ARGS__ }, \
			ARRAY_SIZE(((const struct sample[]){ __VA_ARGS__ })))
#define PROFILE OWNED(profile__free) struct profile *

/* A hundred samples of three processes, so that a count is also a percentage. */
struct profile *invent__machine(void);

/* Adds the one sample that this seed stands for. Names are few, so that stacks meet and recurse. */
void invent__add_random(struct profile *profile, u64 seed);
/* The samples of `count` seeds from `first` on. */
struct profile *invent__random(u64 first, size_t count);
