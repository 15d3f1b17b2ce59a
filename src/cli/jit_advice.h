#pragma once

#include "profile/profile.h"

/* Says why the code of runtimes has no names, and which flag would give it some. */
void warn_of_jits(const struct profile *profile);
