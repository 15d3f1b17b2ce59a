/* Reads folded text, as tools and people write it. */
#pragma once

#include "base/error.h"
#include "base/intake.h"
#include "profile/profile.h"

#define FOLDED_EVENT "samples"

/* Adds it to `profile`. */
__must_check struct error *folded__read(struct intake *in, struct profile *profile);
