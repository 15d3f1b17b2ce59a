/* Taking a seat: all that a handler writes, and that no other may touch until it is done. */
#pragma once

#include "shard.h"

SHARED_ARRAY(seats, struct abi_seat);

struct place {
	struct abi_seat *seat;
	struct abi_shard *shard;
	__u32 seat_number, shard_number;
};

static __always_inline struct abi_seat *seat__get(__u32 number)
{
	return array__at(&seats, number);
}

/* A handler may be preempted, but stays on its CPU. */
static __always_inline __u32 first_seat(void)
{
	return bpf_get_smp_processor_id() * config.seats;
}

static __always_inline bool place__try(struct place *place, __u32 number)
{
	struct abi_seat *seat = seat__get(number);
	__u64 gate = seat ? __sync_fetch_and_or(&seat->gate, ABI_GATE_INSIDE) : ABI_GATE_INSIDE;

	place->seat = seat;
	place->seat_number = number;
	place->shard_number = number * 2 + gate / ABI_GATE_SHARD;
	return seat && !(gate & ABI_GATE_INSIDE);
}

static __always_inline bool place__enter(struct place *place)
{
	__u32 first = first_seat();

	if (!place__try(place, first) && !(config.seats > 1 && place__try(place, first + 1)))
		return false;
	place->shard = shard__get(place->shard_number);
	return true;
}

static __always_inline void place__leave(struct place place)
{
	__u64 gate = __sync_fetch_and_add(&place.seat->gate, 1);

	/* Only an addition whose result is used is ordered after the writes to the shard. */
	barrier_var(gate);
}
