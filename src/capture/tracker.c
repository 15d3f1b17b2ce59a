#include "capture/tracker.h"

#include <limits.h>

#include "capture/events/open.h"
#include "capture/procfs.h"
#include "formats/perf_record.h"

#define MAX_SCANS 4
#define MIN_RING_SIZE (32 * KIB)
/* A mapping with the longest path, after a record of losses. */
#define MAX_RECORD_SIZE (PATH_MAX + 256)

struct scanned {
	KEY(u32 pid;)
};

void tracker__note(void *context, const struct change *change)
{
	struct tracker *tracker = context;
	struct change kept = *change;

	jit_watch__note(&tracker->jits, &kept);
	if (change->kind == CHANGE_MAP && !kept.object)
		kept.object = registry__open(tracker->registry, change);
	kept.text = change->text && !kept.object ? alloc__string(change->text) : NULL;
	vec__push(&tracker->changes, kept);
}

/*
 * A child inherits what we know of its parent, which is nothing until the parent has been read.
 * So look again for those that were forked meanwhile.
 */
static void tracker__scan(struct tracker *tracker)
{
	CLEANUP(table__free) TABLE(struct scanned) scanned = { 0 };
	size_t known = SIZE_MAX;

	tracker->hidden = 0;

	for (int round = 0; round < MAX_SCANS && known != scanned.len; round++) {
		CLEANUP(vec__free) u32_vec pids = { 0 };

		known = scanned.len;
		procfs__list_processes(&pids);
		vec__for_each(pid, &pids) {
			if (targets__include(tracker->targets, *pid) &&
			    table__intern(&scanned, { .pid = *pid }) >= known)
				tracker->hidden += !procfs__describe(*pid, tracker__note, tracker);
		}
	}
}

static struct error *tracker__open_ring(const struct tracker *tracker, struct perf_ring *ring)
{
	return tracker->scope
		       ? event__open_ring(ring->cpu, tracker->watermark, &ring->fd)
		       : event__open_tracker(ANY_THREAD, ring->cpu, tracker->watermark, &ring->fd);
}

static struct error *tracker__fill_ring(const struct tracker *tracker, struct perf_ring *ring)
{
	int fd;

	for (size_t i = 0; tracker->scope && i < tracker->scope->threads.len; i++) {
		TRY(event__open_tracker(tracker->scope->threads.at[i].tid, ring->cpu,
					tracker->watermark, &fd));
		if (fd >= 0)
			TRY(perf_ring__join(ring, fd));
	}
	return NULL;
}

struct error *tracker__open(struct tracker *tracker, struct targets *targets,
			    const struct scope *scope)
{
	/* Without BPF nothing else wakes us for a mapping, and the samples need the locked memory.
	 */
	size_t size = scope || targets->online_cpus.len > 32 ? 128 * KIB : 512 * KIB;

	*tracker = (struct tracker){ targets, scope && !scope->machine_wide ? scope : NULL,
				     .watermark = scope ? 1 : MIN_RING_SIZE / 2,
				     .registry = registry__new() };
	vec__for_each(cpu, &targets->online_cpus)
		TRY(tracker__open_ring(tracker, perf_rings__of(&tracker->rings, *cpu)));
	TRY(perf_rings__map(&tracker->rings, MIN_RING_SIZE, size));
	vec__for_each(ring, &tracker->rings)
		TRY(tracker__fill_ring(tracker, ring));
	/* A command has nothing yet that it will keep. */
	if (!targets->config.command_pid)
		tracker__scan(tracker);
	return NULL;
}

struct error *tracker__add_cpu(struct tracker *tracker, u32 cpu)
{
	size_t size = tracker->rings.at[0].size;

	tracker__listen(tracker);

	struct perf_ring *ring = perf_rings__of(&tracker->rings, cpu);
	/* The events of threads outlast their CPU. */
	if (ring->header && tracker->scope)
		return NULL;
	perf_ring__close(ring);
	TRY(tracker__open_ring(tracker, ring));
	TRY(perf_ring__map(ring, MAX(size, MIN_RING_SIZE)));
	TRY(tracker__fill_ring(tracker, ring));
	/* It has been running tasks since a moment before we heard. */
	tracker__scan(tracker);
	return NULL;
}

void tracker__close(struct tracker *tracker)
{
	perf_rings__close(&tracker->rings);
	changes__free(&tracker->changes);
	registry__free(tracker->registry);
	jit_watch__free(&tracker->jits);
	vec__free(&tracker->records);
}

static bool tracker__wants(const struct tracker *tracker, const struct change *change)
{
	if (change->kind == CHANGE_KERNEL_CODE_ADDED || change->kind == CHANGE_KERNEL_CODE_REMOVED)
		return true;
	/* The events of threads tell of nobody else. */
	if (tracker->scope && change->pid)
		targets__follow(tracker->targets, change->pid);
	/* perf tells of a fork a moment before our hook marks the child. */
	if (change->kind == CHANGE_FORK && targets__include(tracker->targets, change->parent_pid))
		return true;
	/* Tasks outside our pid namespace have pid zero. */
	return change->pid && targets__include(tracker->targets, change->pid);
}

/* False if records were lost. */
static bool tracker__read_ring(struct tracker *tracker, struct perf_ring *ring)
{
	bool whole = perf_ring__take(ring, &tracker->records) > MAX_RECORD_SIZE;
	struct cursor in = cursor__over(tracker->records.at, tracker->records.len);
	u64 lost_since = 0, last_time = 0;
	struct perf_record record;

	while (perf_record__next(&in, &record)) {
		if (record.is_change && tracker__wants(tracker, &record.change))
			tracker__note(tracker, &record.change);
		else if (record.type == PERF_RECORD_LOST)
			lost_since = lost_since ?: last_time;
		last_time = record.change.time;
	}
	/* The kernel owns up to a loss only in front of its next record, which may be long in
	 * coming. */
	if (!whole)
		tracker__note(tracker, &(struct change){ .kind = CHANGE_LOST,
							 .time = (lost_since ?: last_time) + 1 });
	return whole;
}

void tracker__listen(struct tracker *tracker)
{
	bool whole = true;

	vec__for_each(ring, &tracker->rings)
		whole &= tracker__read_ring(tracker, ring);
	if (!whole) {
		tracker->losses++;
		tracker__scan(tracker);
	}
}

static int compare_times(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(((const struct change *)left)->time, ((const struct change *)right)->time);
}

void tracker__hand_over(struct tracker *tracker, u64 time, change_vec *changes)
{
	vec__sort(&tracker->changes, compare_times, NULL);

	size_t ready = vec__partition_point(change, &tracker->changes, change->time <= time);
	if (ready) {
		vec__append(changes, tracker->changes.at, ready);
		vec__remove(&tracker->changes, 0, ready);
	}
}
