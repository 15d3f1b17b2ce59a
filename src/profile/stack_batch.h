/*
 * For those who unwind every stack. Each step up one may wait for memory, so a batch of them is
 * first climbed in step: they wait together, and are then in the cache.
 */
#pragma once

#include "profile/profile.h"

struct stack_batch {
	stack_id at[STACK_BATCH];
	size_t len;
};

static inline void stack_batch__add(struct stack_batch *batch, stack_id stack)
{
	batch->at[batch->len] = stack;
	batch->len += stack != STACK_NONE;
}

/* Leaves the batch empty. */
static inline void stack_batch__warm(struct stack_batch *batch, const struct profile *profile)
{
	while (batch->len) {
		size_t round = batch->len;

		batch->len = 0;
		for (size_t i = 0; i < round; i++) {
			stack_id parent = profile->stacks.at[batch->at[i]].parent;

			__builtin_prefetch(&profile->stacks.at[parent]);
			stack_batch__add(batch, parent);
		}
	}
}

/* For a loop over all rows, of which it unwinds those of one event. */
static inline void profile__warm_rows(const struct profile *profile, event_id event, size_t row)
{
	struct stack_batch batch;

	if (row % STACK_BATCH)
		return;
	batch.len = 0;
	for (size_t id = row; id < MIN(row + STACK_BATCH, profile->rows.len); id++) {
		if (profile->rows.at[id].event == event)
			stack_batch__add(&batch, profile->rows.at[id].stack);
	}
	stack_batch__warm(&batch, profile);
}
