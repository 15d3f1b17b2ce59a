/* News of CPUs that come online. The kernel ends a CPU's events when it goes, and does not bring
 * them back. */
#pragma once

#include "base/base.h"

/* A descriptor that becomes readable with the news; or -1 where there is none to be had. */
int cpu_watch__open(void);
/* False when there is no more for now. */
bool cpu_watch__next(int fd, u32 *cpu);
