/* The names of a JIT's code, over time. A new name takes the place of those that it overlaps. */
#pragma once

#include "base/vec.h"

/* When names take more than this, the older half goes. */
#define JIT_NAMES_MAX_BYTES (64 * MIB)

struct jit_name;

/* All zeroes is an empty one. */
struct jit_names {
	/* A tree of those that hold now, by address. */
	void *present;
	/* What they have replaced, in the order of that. */
	VEC(struct jit_name *) past;
	size_t bytes;
	/* How many have ever been added. */
	u64 count;
};

void jit_names__free(struct jit_names *names);

/* Times must not go back. Returns whether it replaces another name, that has held for a while. */
bool jit_names__add(struct jit_names *names, u64 start, u64 end, const char *text, u64 time);
/*
 * A runtime may run code before it tells of it, so an address that had no name at that time gets
 * its first. NULL if there is none; the text lasts until the next is added.
 */
const char *jit_names__find(const struct jit_names *names, u64 address, u64 time);
/* The same, but only a name from before that time. */
const char *jit_names__find_before(const struct jit_names *names, u64 address, u64 time);
