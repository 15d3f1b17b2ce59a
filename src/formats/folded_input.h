/* Reads folded text, as tools and people write it. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "profile/profile.h"

#define FOLDED_EVENT "samples"

/* Adds it to `profile`. */
__must_check struct error *folded__read(FILE *in, struct profile *profile);
