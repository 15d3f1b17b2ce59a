#include "capture/seats.h"

#include <unistd.h>

/* A run takes microseconds, unless it has been preempted, perhaps by us. */
#define MAX_SPINS 10000

size_t shard__size(const struct abi_config *config)
{
	return sizeof(struct abi_shard) + config->events * sizeof(struct abi_tally) +
	       config->index_slots * sizeof(u32) + config->log_words * sizeof(u64);
}

void seats__clear(const struct seats *seats)
{
	for (size_t i = 0; i < seats->shards.count; i++)
		((struct abi_shard *)shared_array__at(&seats->shards, i))->used = ABI_LOG_START;
}

void seats__set_tracing(const struct seats *seats, u32 cpu, bool on)
{
	struct abi_seat *seat = shared_array__at(&seats->seats, cpu * seats->config->seats);

	__atomic_store_n(&seat->tracing, on, __ATOMIC_SEQ_CST);
}

/* Waits for the run of the handler that was under way when the gate was `gate`, if one was. */
static void wait_for_run(const struct abi_seat *seat, u64 gate)
{
	for (u64 spins = 0;
	     gate & ABI_GATE_INSIDE &&
	     !((__atomic_load_n(&seat->gate, __ATOMIC_ACQUIRE) ^ gate) & ~ABI_GATE_SHARD);
	     spins++) {
		if (spins > MAX_SPINS)
			usleep(1);
	}
}

void seats__wait_for_handlers(void *context)
{
	const struct seats *seats = context;

	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	for (size_t number = 0; number < seats->seats.count; number++) {
		const struct abi_seat *seat = shared_array__at(&seats->seats, number);

		wait_for_run(seat, __atomic_load_n(&seat->gate, __ATOMIC_ACQUIRE));
	}
}

u64_vec seats__drain(const struct seats *seats, u32 number, struct abi_tally *tallies)
{
	const struct abi_config *config = seats->config;
	struct abi_seat *seat = shared_array__at(&seats->seats, number);
	u64 gate = __atomic_fetch_xor(&seat->gate, ABI_GATE_SHARD, __ATOMIC_SEQ_CST);

	__atomic_store_n(&seat->drains, seat->drains + 1, __ATOMIC_RELAXED);
	/* A handler that entered before the swap still writes to the old shard. */
	wait_for_run(seat, gate);

	struct abi_shard *shard =
		shared_array__at(&seats->shards, number * 2 + gate / ABI_GATE_SHARD);
	struct abi_tally *tally = (struct abi_tally *)(shard + 1);
	for (struct abi_tally *sum = tallies; sum < tallies + config->events; sum++, tally++) {
		sum->runs += tally->runs;
		sum->filtered += tally->filtered;
		sum->spilled += tally->spilled;
		sum->no_room += tally->no_room;
		*tally = (struct abi_tally){ 0 };
	}

	u32 *index = (u32 *)tally;
	u64_vec log = { 0 };
	if (shard->records) {
		vec__append(&log, (const u64 *)(index + config->index_slots), shard->used);
		memset(index, 0, config->index_slots * sizeof(*index));
	}
	*shard = (struct abi_shard){ .used = ABI_LOG_START };
	return log;
}
