/*
 * Counting the branches that led up to a sample. Hardly two samples have the same 32, but a program
 * has few that are hot, so each is a record of its own.
 */
#pragma once

#include "details.h"
#include "row.h"
#include "seat.h"

/* The seat's branch has all but the entry, and the hash of that. */
__noinline int branch__count(__u32 seat_number, __u32 shard_number, __u32 number)
{
	struct abi_seat *seat = seat__get(seat_number);
	struct abi_shard *shard = shard__get(shard_number);

	if (!seat || !shard)
		return 0;

	struct abi_branch_entry entry = seat->branches[number % ABI_MAX_BRANCHES];
	entry.flags &= ABI_BRANCH_FLAGS;

	__u64 id = hash__add(hash__add(hash__add(seat->branch.row.head.id, entry.from), entry.to),
			     entry.flags);
	long found = shard__find(shard_number, id);
	struct abi_branch *branch =
		shard__at(shard, found >= 0 ? found : shard->used, ABI_WORDS(*branch));

	if (!branch)
		return 0;
	if (found < 0) {
		*branch = seat->branch;
		branch->row.head.id = id;
		branch->entry = entry;
		shard__keep(shard, found, shard->used, ABI_WORDS(*branch));
	}
	branch->row.samples++;
	return 0;
}

struct branch_job {
	__u32 seat_number, shard_number;
};

static long branch_step(__u32 number, struct branch_job *job)
{
	branch__count(job->seat_number, job->shard_number, number);
	return 0;
}

/* `row` is that of their sample. */
static __always_inline void branches__count(const struct hit *hit, struct place place,
					    const struct abi_row *row, struct task_struct *task)
{
	struct abi_branch *branch = &place.seat->branch;
	struct branch_job job = { place.seat_number, place.shard_number };
	long size = bpf_read_branch_records(hit->context, place.seat->branches,
					    sizeof(place.seat->branches), 0);

	if (size <= 0)
		return;
	branch->row = *row;
	branch->row.samples = 0;
	/* All that is kept of the sampled address is its side. */
	branch->row.sample.user_ip = 0;
	branch->row.sample.kernel_ip >>= 63;
	row__complete(&branch->row, task);
	fields__read(&branch->fields, hit);

	__u64 hash = hash__add(hash__add(task__space(task), branch->fields.transaction),
			       branch->fields.weight);
	branch->row.head = (struct abi_record){ .id = row__hash(&branch->row, hash),
						.words = ABI_WORDS(*branch),
						.kind = ABI_BRANCH };
	bpf_loop((__u64)size / sizeof(struct abi_branch_entry), branch_step, &job, 0);
}
