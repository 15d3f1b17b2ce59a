/*
 * Folded text: `COMM;ROOT;...;LEAF SAMPLES`, one line for each distinct stack, sorted.
 * The events `off-cpu` and `wall-clock` have microseconds in place of samples.
 */
#pragma once

#include <stdio.h>

#include "profile/filter.h"

void folded__write(FILE *out, const struct profile *profile, const struct filter *filter,
		   event_id event);
