/* Sampling without BPF: the kernel copies each sample's registers and stack to a ring, and we walk
 * them. */
#pragma once

#include "capture/events/event.h"
#include "capture/source.h"

/*
 * Sets everything up. Unless `delayed`, a command is sampled from its exec. `limits` says in a few
 * words what is not sampled. The caller frees that and the source, even after a failure.
 */
__must_check struct error *ring_sampler__open(event_vec *events, struct targets *targets,
					      bool delayed, struct source **source, char **limits);
