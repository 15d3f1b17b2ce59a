/* Closing descriptors that are slow to close, without waiting for it. */
#pragma once

#include "base/vec.h"

/* Closes them. A process that holds nothing else has the last copies, and ends with them. */
void release_in_background(const u32_vec *fds);
