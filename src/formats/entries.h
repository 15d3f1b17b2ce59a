/* Adds to a profile the entries in a recording's chunks. */
#pragma once

#include "formats/chunk.h"
#include "formats/file_ids.h"
#include "profile/row_batch.h"

#define ENTRIES_CUT_SHORT "it ends inside an entry"

/* What this file has of an event. */
struct tally {
	struct ledger ledger;
	/* In its rows: the samples; and those together with the branches. */
	u64 samples;
	struct count all;
};

/* Set the first three, and leave the rest zero. */
struct entries {
	struct profile *profile;
	bool wants_times, wants_stacks;
	/* The rows name their leaves, and that is enough. */
	bool skips_stacks;
	u32 segment;
	/* Some of the file has been lost, so ids may be. */
	bool has_gaps;
	struct file_ids ids[CHUNK_KINDS];
	/* For each of the file's stacks, its depth. */
	struct file_ids depths;
	/* By the profile's frame, if stacks are skipped: the stack of it alone, once there is one.
	 */
	u32_vec leaves;
	/* Of the chunk in hand: those that have yet to be added. */
	struct row_batch rows;
	/* By the profile's event id. */
	VEC(struct tally) tallies;
	/* The sum of the drains, and the time that they and the slots lie in. */
	u64 duration, first, last;
	/* What is wrong with the chunk in hand, if anything. */
	const char *fault;
};

void entries__free(struct entries *entries);

/* The chunk is of a known kind, other than CHUNK_END. */
void entries__read(struct entries *entries, const struct chunk *chunk);
/* Makes each ledger agree with the rows that were read, whichever of the two has a part missing. */
void entries__settle(struct entries *entries, bool whole);

/* The parts of entries__read that its two files share. */
void entries__read_stacks(struct entries *entries, const struct chunk *chunk);

static inline bool entries__define(struct entries *entries, enum chunk_kind kind, u64 id, u32 own)
{
	struct file_ids *ids = &entries->ids[kind];

	if (entries->has_gaps ? id < ids->next : id != ids->next) {
		entries->fault = "its ids do not follow those before";
		return false;
	}
	file_ids__add(ids, id, own);
	return true;
}
