/*
 * What became of every sample of an event:
 *
 *	runs + throttled = recorded + filtered + lost
 *
 * A throttled sample is the one kind of loss for which the handler does not run.
 */
#pragma once

#include "base/base.h"
#include "walk.h"

/* Recordings hold these numbers: do not reorder them. */
enum ledger_counter {
	LEDGER_RUNS,
	LEDGER_RECORDED,
	LEDGER_FILTERED,
	LEDGER_THROTTLED,
	LEDGER_NO_ROOM,
	/* Recorded, but in a part of the file that cannot be read. */
	LEDGER_DAMAGED,
	/* The gap between all of the above and the event's own count. */
	LEDGER_UNSAMPLED,
	/* The times that news of mappings was lost, which costs names but no samples. */
	LEDGER_LOST_MAPPINGS,
	/* Of the recorded samples: those that userspace finished. */
	LEDGER_SPILLED,
	/* And those whose stacks another tool walked, without saying whether they are whole. */
	LEDGER_UNCHECKED,
	/* Lost by another tool. */
	LEDGER_DROPPED,
	/* The CPUs that came online and could not be sampled. */
	LEDGER_MISSED_CPUS,
	/* Plus an enum walk_end: the recorded samples whose stack ended so. */
	LEDGER_ENDS = 16,
	LEDGER_COMPLETE = LEDGER_ENDS + WALK_COMPLETE,
	LEDGER_COUNTERS = LEDGER_ENDS + WALK_ENDS,
};

struct ledger {
	u64 counts[LEDGER_COUNTERS];
};

struct ledger_reason {
	u8 counter;
	/* For programs and for people. */
	const char *name, *label;
};

/* Each list ends with a reason that has no name. */
extern const struct ledger_reason ledger_losses[], ledger_cuts[];

void ledger__add(struct ledger *ledger, const struct ledger *more);
u64 ledger__sum(const struct ledger *ledger, const struct ledger_reason *reasons);
/* The entry of ledger_cuts for an end; NULL if that is no cut. */
const struct ledger_reason *ledger__cut_reason(u64 end);
