/*
 * The running machinery in the kernel, and the work of emptying it. All here is quick, and none of
 * it waits for a name: a late reader loses samples, and files that are soon deleted.
 */
#pragma once

#include "capture/event_sampler.h"
#include "capture/tracker.h"

struct sampler {
	struct targets *targets;
	struct probe *probe;
	VEC(struct event_sampler) events;
	struct tracker tracker;
	struct spill_assembler spills;
	/* The kernel has asked for a drain before its time. */
	bool filling;
};

/*
 * Sets everything up, but does not sample yet. `options` needs only what the user chose. The
 * sampler must be closed even after a failure.
 */
__must_check struct error *sampler__open(struct sampler *sampler, event_vec *events,
					 const struct tracepoints *formats, struct targets *targets,
					 struct probe_options options);
void sampler__close(struct sampler *sampler);

/* Appends the descriptors that become readable when there is something to listen to. */
void sampler__descriptors(const struct sampler *sampler, u32_vec *fds);
/* The kernel's memory that it holds. */
size_t sampler__ring_bytes(const struct sampler *sampler);

void sampler__enable(struct sampler *sampler, bool on);
/* Takes in what the kernel has said since the last call. */
void sampler__listen(struct sampler *sampler);
/* All since the last drain, which was at `since`; for the caller to free. */
struct batch *sampler__drain(struct sampler *sampler, u64 since);
/* Only the spills so far, with the changes that they need; or NULL if there are none. */
struct batch *sampler__spills(struct sampler *sampler);
