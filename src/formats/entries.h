/* Adds to a profile the entries in a recording's chunks. */
#pragma once

#include "formats/chunk.h"
#include "formats/file_ids.h"
#include "profile/profile.h"

/* What this file has of an event. */
struct tally {
	struct ledger ledger;
	/* In its rows: the samples; and those together with the branches. */
	u64 samples;
	struct count all;
};

/* Set `profile` and `wants_times`, and leave the rest zero. */
struct entries {
	struct profile *profile;
	bool wants_times;
	u32 segment;
	/* Some of the file has been lost, so ids may be. */
	bool has_gaps;
	struct file_ids ids[CHUNK_KINDS];
	/* By the profile's stack id. */
	VEC(u16) depths;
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
