/* Asking the kernel, before a drain, about the threads that are off the CPU. See bpf/sweep.h. */
#pragma once

#include "capture/batch.h"
#include "capture/probe.h"

/*
 * Appends the time that waits have taken since the last sweep; and a spill for each thread that is
 * found waiting for the first time. False if the kernel would not say.
 */
bool sweep__take(const struct probe *probe, waited_vec *times, struct spill_assembler *spills);
