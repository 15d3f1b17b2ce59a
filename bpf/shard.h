/*
 * Counting. A shard belongs to one CPU and is plain memory, so there are no locks, no allocation
 * and no system calls to drain it; the kernel skips samples during a map system call.
 *
 * A record is built where it would stay, at the end of the log. If the index knows its id, the end
 * does not move and the next record overwrites it. So a stack is stored once, at its real length,
 * and is never copied.
 */
#pragma once

#include "notices.h"

/* At most half of the slots are taken, so a longer run of them has a chance below 2^-60. */
#define MAX_PROBES 256

SHARED_ARRAY(shards, struct abi_shard);

/* The caller may use `room` words from there. NULL if the log is shorter. */
static __always_inline void *shard__at(struct abi_shard *shard, __u64 position, __u32 room)
{
	barrier_var(position);
	if (position > config.log_words - room)
		return NULL;
	return (void *)(shard + 1) + config.index_slots * sizeof(__u32) + position * sizeof(__u64);
}

/* Whether the biggest of samples still fits. Asks for a drain in good time. */
static __always_inline bool shard__has_room(struct abi_shard *shard)
{
	if (shard->used < config.log_words / 2 && shard->records < config.index_slots / 4)
		return true;
	if (!shard->filling) {
		struct abi_notice notice;

		shard->filling = notice__send(&notice, ABI_NOTICE_FILLING, 0, 0);
	}
	return shard->used + ABI_MAX_SAMPLE_WORDS <= config.log_words &&
	       shard->records < config.index_slots / 2;
}

/* The position of the record with `id`; or else minus one, minus the slot where it belongs. */
static __noinline long shard__find(struct abi_shard *shard, __u64 id)
{
	const __u32 *index = (const __u32 *)(shard + 1);
	__u64 slot = 0;

	for (int probe = 0; probe < MAX_PROBES; probe++) {
		slot = (id + probe) & (config.index_slots - 1);

		__u32 position = index[slot];
		if (!position)
			break;

		const struct abi_record *record = shard__at(shard, position, ABI_WORDS(*record));
		if (record && record->id == id)
			return position;
	}
	return -1 - slot;
}

/* Keeps the record at the end of the log, which shard__find did not find. Returns its position. */
static __always_inline __u32 shard__keep(struct abi_shard *shard, long not_found, __u32 words)
{
	__u32 *index = (__u32 *)(shard + 1), position = shard->used;

	index[(-1 - not_found) & (config.index_slots - 1)] = position;
	shard->used += words;
	shard->records++;
	return position;
}

/* The position of the stack that is at the end of the log, or of its earlier twin. */
static __always_inline __u32 shard__intern(struct abi_shard *shard, const struct abi_stack *stack)
{
	long found = shard__find(shard, stack->head.id);

	return found >= 0 ? found : shard__keep(shard, found, stack->head.words);
}
