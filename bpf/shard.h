/*
 * Counting. A shard belongs to one seat and is plain memory, so there are no locks, no allocation
 * and no system calls to drain it; the kernel skips samples during a map system call.
 *
 * A record is built where it would stay, at the end of the log. If the index knows its id, the end
 * does not move and the next record overwrites it. So a stack is stored once, at its real length,
 * and is never copied.
 */
#pragma once

#include "notices.h"

/*
 * Mostly under a quarter of the slots are taken, so runs of them are short. A record that finds no
 * free one takes the place of another, which then only fails to merge with its next twin.
 */
#define MAX_PROBES 4

SHARED_ARRAY(shards, struct abi_shard);

static __always_inline struct abi_tally *shard__tally(struct abi_shard *shard, __u64 event)
{
	barrier_var(event);
	return event < config.events ? (struct abi_tally *)(shard + 1) + event : NULL;
}

static __always_inline __u32 *shard__index(struct abi_shard *shard)
{
	return (__u32 *)((struct abi_tally *)(shard + 1) + config.events);
}

/* The caller may use `room` words from there. NULL if the log is shorter. */
static __always_inline void *shard__at(struct abi_shard *shard, __u64 position, __u32 room)
{
	barrier_var(position);
	if (position > config.log_words - room)
		return NULL;
	return (__u64 *)(shard__index(shard) + config.index_slots) + position;
}

/*
 * Whether the biggest of samples can be kept, and still leave room to build the next. Asks for a
 * drain in good time.
 */
static __always_inline bool shard__has_room(struct abi_shard *shard)
{
	if (shard->used < config.log_words / 2 && shard->records < config.index_slots / 4)
		return true;
	if (!shard->filling) {
		struct abi_notice notice;

		shard->filling = notice__send(&notice, ABI_NOTICE_FILLING, 0, 0);
	}
	return shard->used + 2 * ABI_MAX_SAMPLE_WORDS <= config.log_words &&
	       shard->records < config.index_slots / 2;
}

static __always_inline struct abi_shard *shard__get(__u32 number)
{
	return array__at(&shards, number);
}

/*
 * The position of the record with `id`; or else minus one, minus the slot where it belongs. Like
 * our other global functions, it takes only numbers, and so is verified once for all its callers.
 */
__noinline long shard__find(__u32 number, __u64 id)
{
	struct abi_shard *shard = shard__get(number);
	__u64 slot = 0;

#pragma unroll
	for (int probe = 0; shard && probe < MAX_PROBES; probe++) {
		slot = (id + probe) & (config.index_slots - 1);

		__u32 position = shard__index(shard)[slot];
		if (!position)
			break;

		const struct abi_record *record = shard__at(shard, position, ABI_WORDS(*record));
		if (record && record->id == id)
			return position;
	}
	return -1 - slot;
}

/* Keeps a record that shard__find did not find, and whatever lies between the log's end and it. */
static __always_inline __u32 shard__keep(struct abi_shard *shard, long not_found, __u32 position,
					 __u32 words)
{
	shard__index(shard)[(-1 - not_found) & (config.index_slots - 1)] = position;
	shard->used = position + words;
	shard->records++;
	return position;
}

static __always_inline void stack__seal(struct abi_stack *stack, __u64 hash, __u32 depth,
					enum walk_end end)
{
	stack->head = (struct abi_record){
		.id = hash__add(hash, end),
		.words = ABI_WORDS(*stack) + depth,
		.kind = ABI_STACK,
		.end = end,
	};
}
