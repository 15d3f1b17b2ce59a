/* Adding many rows. Each may wait for memory twice, so a batch of them waits together. */
#pragma once

#include "profile/profile.h"

struct row_batch {
	struct row at[STACK_BATCH];
	size_t len;
};

/* Adds each as profile__add_row does, and leaves the batch empty. */
void row_batch__flush(struct row_batch *batch, struct profile *profile);
