/* A flame graph to explore: one page that holds its styles, scripts and data. */
#pragma once

#include <stdio.h>

#include "profile/diff.h"

/* Of the events from `first` to before `end`. */
void html__write(FILE *out, const struct profile *profile, const struct filter *filter,
		 event_id first, event_id end, const char *title);
/* Coloured by change: a graph for each event and each new side. */
void html__write_diffs(FILE *out, const diff_vec *diffs);
