/* Turns what our walker found into a profile's stack, as far as the code bears it out. */
#pragma once

#include "formats/resolver.h"

/* A stack in the making, from the root inwards. */
struct trail {
	stack_id stack;
	/* WALK_GOES_ON if there is no telling whether it is whole. */
	enum walk_end end;
};

/* Where a walk that ended so begins. */
struct trail trail__root(struct profile *profile, enum walk_end end);
/* Enters samples with this stack in a ledger, and in the profile's cuts. */
void trail__count(struct trail trail, struct profile *profile, event_id event, u64 samples,
		  struct ledger *ledger);

struct user_stack {
	const struct space *space;
	u64 time, ip;
	/* Innermost first, some with WALK_GUESSED. */
	const u64 *callers;
	size_t depth;
	enum walk_end end;
	/* The callers' trail. It is filled in when it is needed, unless it has an end already. */
	struct trail translated;
};

struct trail user_stack__trail(struct user_stack *stack, struct resolver *resolver);
