/*
 * The host's side of the walker: it finishes the walks that BPF could not, and loads what they
 * lacked into the tables that both read. When the tables are full, all of them are evicted, and
 * what is still in use comes back with its next sample.
 */
#pragma once

#include "symbols/spaces.h"
#include "walk.h"
#include "walk_tables.h"

/* Returns once no reader can still be using what has just been made unreachable. */
typedef void unwinder_wait_fn(void *context);

struct unwinder;

/* `index` is zeroed memory that stays the caller's. */
struct unwinder *unwinder__new(struct walk_index index, unwinder_wait_fn *wait, void *context);
void unwinder__free(struct unwinder *unwinder);

/* The rule for an address, as the mappings were at `time`. */
struct walk_rule unwinder__rule(struct unwinder *unwinder, const struct space *space, u64 address,
				u64 time);

/* Goes on with a walk to its end, and appends the callers that it finds. */
enum walk_end unwinder__finish(struct unwinder *unwinder, const struct space *space, u64 time,
			       const struct walk_state *from, walk_read_fn *read, void *source,
			       u64_vec *callers);

/* Lets BPF find the present mappings of `space`, for the process and generation that it calls so.
 */
void unwinder__publish(struct unwinder *unwinder, const struct space *space, u32 pid, u64 id);
