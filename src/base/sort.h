/* Sorting the big tables of binaries, where qsort takes longer than all else that is done to them.
 */
#pragma once

#include "base/vec.h"

/* By a u64 that is the items' first member. Equal ones stay in their order. */
#define vec__sort_by_first(vec) sort_by_first((vec)->at, (vec)->len, sizeof(*(vec)->at))

/* `size` is a multiple of eight. */
void sort_by_first(void *items, size_t count, size_t size);
