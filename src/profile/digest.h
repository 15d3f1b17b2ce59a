/*
 * A profile's rows, merged where they differ only in their callers and their time. A million
 * distinct stacks have a few thousand leaves, so a view that looks at no more than the leaf is
 * made from a digest in a millisecond.
 */
#pragma once

#include "profile/hist.h"

struct digest {
	const struct profile *source;
	/* Borrows all but its rows. Each has the stack of one of those that it stands for. */
	struct profile profile;
	/* The source's rows, by the row that they are merged in; and where those of each end. */
	u32 *originals;
	u32_vec ends;
};

/* The profile must outlive it, unchanged. */
struct digest *digest__new(const struct profile *source);
void digest__free(struct digest *digest);
DEFINE_OWNED(struct digest, digest__free)

/* Whether a histogram of the digest is that of its source, but for its chains. */
bool digest__serves(const struct view *view);
/* Gives an entry of such a histogram the members that it has in the source, for the caller to free.
 */
struct entry digest__expand(const struct digest *digest, const struct entry *leaf);
