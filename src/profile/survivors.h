/* Keeping a live profile small: samples die off, and what is left moves to a new profile. */
#pragma once

#include "profile/profile.h"

/*
 * Keeps `kept` of every `of` samples, with their periods. Each event's total shrinks by just that,
 * to within a sample. A light row is kept or not by chance, which `*seed` decides, so that a
 * function loses no more for having many distinct stacks. Ledgers stay as they are.
 */
void profile__decay(struct profile *profile, u32 kept, u32 of, u64 *seed);

/* A new profile with the rows, and only what they refer to. Only events keep their ids. */
struct profile *profile__survivors(const struct profile *old);
