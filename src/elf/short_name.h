/* Demangled names, made short enough to type or to read in passing. */
#pragma once

#include "base/base.h"

/* Without the arguments of its templates, for the caller to free. */
char *short_name(const char *name);
/* Whether `typed` is that, or its last parts: `sort` and `std::sort` stand for `std::sort<int*>`.
 */
bool short_name__stands_for(const char *typed, const char *name);
