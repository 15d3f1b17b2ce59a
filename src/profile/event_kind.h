/* What the name of an event says of it. A profile knows no more than that. */
#pragma once

#include "base/base.h"

/* What may follow the last colon of a name, or the last slash. */
#define EVENT_MODIFIERS "ukhIGHpPDeSWb"

/* What it counts: its name without modifiers or rate, in one spelling. For the caller to free. */
char *event_stem(const char *name);
/* Whether its period is in nanoseconds. */
bool event_counts_time(const char *name);
/* For events that answer to each other: whether both count the same modes of the CPU. */
bool events_count_alike(const char *name, const char *other);
