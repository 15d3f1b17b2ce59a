/* From what a user has named or pointed at, to the function that is to be annotated. */
#pragma once

#include "profile/annotation.h"

/*
 * The function with samples that is called `name`, in full, for short or as DSO+0xSTART, or is the
 * only one in which `name` is inlined; the hottest if `name` is NULL. An error lists the
 * candidates.
 */
__must_check struct error *candidates__pick(const struct leaves *leaves, const char *name,
					    symbol_id *symbol);

/* For an inlined function, the one in which it is hottest; any other is its own. */
symbol_id candidates__host(const struct leaves *leaves, symbol_id symbol);
/* Appends the functions that have samples, hottest first. */
void candidates__rank(const struct leaves *leaves, u32_vec *symbols);
