/* The maps of the processes that are being sampled. A watch belongs to one thread. */
#pragma once

#include "base/table.h"
#include "symbols/jit_map.h"

#define JIT_BINARY "[JIT]"

struct watched_jit {
	KEY(u32 pid;)
	/* NULL until the process has anonymous code. */
	struct object *object;
	const char *advice;
	/* Of any other process, no memory is read. */
	bool is_python;
	/* When it last mapped something that we care about; and when its map last grew. */
	u64 mapped, grew;
	/* When that is next looked at. */
	u64 due;
};

/* All zeroes is an empty one. */
struct jit_watch {
	TABLE(struct watched_jit) processes;
	/* When jit_watch__look is next due; zero for never. */
	u64 due;
	/* Each drain that it asks for moves this on. */
	u64 debt;
};

void jit_watch__free(struct jit_watch *watch);

/*
 * Takes in any change. If it maps anonymous code, or is a fork that inherits some, it gets a
 * reference to the object of the process's.
 */
void jit_watch__note(struct jit_watch *watch, struct change *change);
/*
 * Reads the maps that are due. Returns whether to drain now: samples at one address are counted
 * together within a drain, and an address has just got another name.
 */
bool jit_watch__look(struct jit_watch *watch, u64 now);
/* Lets go of the processes that are gone. */
void jit_watch__sweep(struct jit_watch *watch);
