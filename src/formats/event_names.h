/* The events that the kernel names for every machine: hardware, software and cache. */
#pragma once

#include <linux/perf_event.h>

#include "base/vec.h"

/* Sets the type and the config. False if the name is of no such event. */
bool generic_event__find(const char *name, struct perf_event_attr *attributes);
/* Appends the usual names of the events of a type. */
void generic_events__list(u32 type, string_vec *names);
/* The usual name of a generic event, for the caller to free; or NULL. */
char *generic_event__name(u32 type, u64 config);
