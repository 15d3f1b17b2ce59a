/* Our side of the memory that the handlers count in. abi.h says how the two take turns. */
#pragma once

#include "abi.h"
#include "base/vec.h"
#include "capture/shared_array.h"

struct seats {
	const struct abi_config *config;
	struct shared_array seats, shards;
};

size_t shard__size(const struct abi_config *config);

/* Once the arrays are mapped. */
void seats__clear(const struct seats *seats);
void seats__set_tracing(const struct seats *seats, u32 cpu, bool on);

/* An unwinder_wait_fn, whose context is the seats. Another thread may be draining. */
void seats__wait_for_handlers(void *context);

/*
 * Takes all that a seat has counted since the last time: adds to a tally for each event, and
 * returns the log, for the caller to free. The handlers do not wait for this.
 */
u64_vec seats__drain(const struct seats *seats, u32 number, struct abi_tally *tallies);
