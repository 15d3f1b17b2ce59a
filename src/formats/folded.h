/*
 * Folded text: `COMM;ROOT;...;LEAF SAMPLES`, one line for each distinct stack, sorted.
 * The event `off-cpu` has microseconds in place of samples.
 */
#pragma once

#include <stdio.h>

#include "profile/filter.h"

void folded__write(FILE *out, const struct profile *profile, const struct filter *filter,
		   event_id event);
