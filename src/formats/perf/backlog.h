/*
 * The samples that wait for their stacks and rows. Finding those takes as long as all the reading
 * before, so another thread does it for one pile of samples while the next is read. The piles go in
 * order, and the result does not depend on timing.
 */
#pragma once

#include <pthread.h>

#include "formats/user_stack.h"

struct waiting_sample {
	struct row row;
	struct trail trail;
	/* How many of the pile's frames are its. */
	u32 frames;
};

struct pile {
	VEC(struct waiting_sample) samples;
	/* Of one sample after the other, each innermost first. */
	VEC(frame_id) frames;
};

/* Set `profile`, and leave the rest zero. */
struct backlog {
	struct profile *profile;
	struct pile filling, handed;
	/* While it runs, the profile's stacks and rows are the thread's. */
	bool running;
	pthread_t thread;
};

void backlog__free(struct backlog *backlog);

/* To be called after each sample that is appended to `filling`, with its frames. */
void backlog__added(struct backlog *backlog);
/* After this, and until the next sample is added, all of the profile is the caller's. */
void backlog__wait(struct backlog *backlog);
/* The same, and all samples have been counted. */
void backlog__flush(struct backlog *backlog);
