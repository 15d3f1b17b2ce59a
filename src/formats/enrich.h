/*
 * The names that are too slow to find while sampling: inlined functions, lines, and all that has to
 * be downloaded. They are added to frames that are already in the profile.
 */
#pragma once

#include "profile/profile.h"
#include "symbols/debug_info.h"
#include "symbols/names.h"

struct enrichment {
	bool inlines, lines;
	/* Or NULL. */
	struct debuginfod *servers;
	/* Or NULL: it has a root, where the binaries from `first_binary` on are looked for. */
	const struct finder *finder;
	binary_id first_binary;
	/* Further profiles of these objects will follow. */
	bool again;
};

/* By binary: what was mapped, or NULL. */
typedef VEC(struct object *) object_vec;

/*
 * A binary that has no object is looked for by build id, under the root and on the servers, if it
 * had no debug information before. Returns whether any frame may have got another function, or a
 * line.
 */
bool profile__enrich(struct profile *profile, const object_vec *objects, struct enrichment wanted);

/* The symbol of the function at a file offset of `object`, which stands for `binary`. */
symbol_id profile__symbol_in(struct profile *profile, binary_id binary, struct object *object,
			     u64 offset);
