/* Sampling with BPF: the kernel walks and counts, and sends only what it cannot finish. */
#pragma once

#include "capture/event_sampler.h"
#include "capture/source.h"

/*
 * Sets everything up, but does not sample yet. `options` needs only what the user chose. The
 * caller frees the source, even after a failure; and that frees the probe.
 */
__must_check struct error *sampler__open(event_vec *events, const struct tracepoints *formats,
					 struct targets *targets, struct probe_options options,
					 struct source **source, struct probe **probe);
