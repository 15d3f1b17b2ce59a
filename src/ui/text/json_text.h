/* The pieces of JSON that is written as it is made. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

/* A string in quotes, for the caller to free. Pure ASCII, so that no name acts on a terminal. */
char *json__quote(const char *text);
/* A member of an object, after `before`; and one that is not the first. */
void json__string(FILE *out, const char *before, const char *name, const char *text);
void json__number(FILE *out, const char *name, u64 number);
/* Two such: "samples" and "period". */
void json__count(FILE *out, struct count count);

/*
 * Trees come as lists, depth first, and each object ends with an open array for its children. This
 * closes the `*open` objects down to the depth of the next one; a depth of zero ends the tree.
 */
void json__close_down_to(FILE *out, u32 *open, u32 depth, const char *between);
