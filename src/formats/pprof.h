/* pprof's gzipped profile.proto. A failure to write is left in the stream. */
#pragma once

#include <stdio.h>

#include "profile/filter.h"

/* Each event gives two sample types: its samples, and their period. */
void pprof__write(FILE *out, const struct profile *profile, const struct filter *filter);
/* Only the events from `first` to before `end`. */
void pprof__write_events(FILE *out, const struct profile *profile, const struct filter *filter,
			 event_id first, event_id end);
