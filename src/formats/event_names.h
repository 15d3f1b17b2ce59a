#pragma once

#include "base/base.h"

/* The usual name of a generic event, for the caller to free; or NULL. */
char *generic_event__name(u32 type, u64 config);
