/*
 * Opens what processes map, at once and only once, and makes sure that it is what was mapped. A
 * registry belongs to one thread.
 */
#pragma once

#include "symbols/change.h"
#include "symbols/object.h"

struct registry;

struct registry *registry__new(void);
void registry__free(struct registry *registry);
DEFINE_OWNED(struct registry, registry__free)

/* A reference to the object of a CHANGE_MAP. One that cannot be opened has a `problem`. */
struct object *registry__open(struct registry *registry, const struct change *map);

/* Lets go of the objects that nothing has mapped for a while. */
void registry__sweep(struct registry *registry, u64 now);
