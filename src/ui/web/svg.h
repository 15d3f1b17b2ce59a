/* A flame graph as a still picture, without scripts. */
#pragma once

#include <stdio.h>

#include "profile/filter.h"

void svg__write(FILE *out, const struct profile *profile, const struct filter *filter,
		event_id event, const char *title);
