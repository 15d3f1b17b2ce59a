/* The numbers and lists that people type. A failure is a usage error that quotes the text. */
#pragma once

#include "base/error.h"
#include "base/vec.h"

#define PARSE_MAX_CPU 65535

__must_check struct error *parse__integer(const char *text, u64 min, u64 max, u64 *value);
__must_check struct error *parse__real(const char *text, double min, double max, double *value);

/*
 * Appends the items of a comma-separated list, trimmed. A comma inside brackets belongs to its
 * item, as in `pair<int, int>`. The item file://PATH stands for the lines of that file, but for
 * blank ones and those that start with #.
 */
__must_check struct error *parse__list(const char *text, string_vec *items);

/* Appends the process or thread ids of a list. */
__must_check struct error *parse__ids(const char *text, u32_vec *ids);
/* Appends the CPUs of a list such as 0,2-5. */
__must_check struct error *parse__cpus(const char *text, u32_vec *cpus);
