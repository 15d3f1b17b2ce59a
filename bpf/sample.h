/* The work of one sample: filter it, take its stacks, and add it to its row. */
#pragma once

#include "branches.h"
#include "cgroups.h"
#include "details.h"
#include "spill.h"
#include "switch_stack.h"

/* The position of a record that has just been built, now kept; or of its earlier twin. */
__noinline __u32 intern_record(__u32 number, __u32 position)
{
	struct abi_shard *shard = shard__get(number);
	const struct abi_record *record =
		shard ? shard__at(shard, position, ABI_WORDS(*record)) : NULL;

	if (!record || !position)
		return 0;

	long found = shard__find(number, record->id);
	return found >= 0 ? found : shard__keep(shard, found, position, record->words);
}

/* Adds a sample to its row. Its records lie past the end of the log, and are kept only if new. */
static __always_inline bool count(struct abi_shard *shard, __u32 number, struct abi_row *fresh,
				  struct task_struct *task)
{
	long found = shard__find(number, fresh->head.id);
	struct abi_row *row;

	if (found >= 0) {
		row = shard__at(shard, found, ABI_WORDS(*row));
		if (!row)
			return false;
		row->samples++;
		row->period += fresh->period;
		return true;
	}
	if (fresh->detail)
		fresh->detail = intern_record(number, fresh->detail);
	fresh->kernel_stack = intern_record(number, fresh->kernel_stack);
	fresh->user_stack = intern_record(number, fresh->user_stack);
	row = shard__at(shard, shard->used, ABI_WORDS(*row));
	if (!row)
		return false;
	*row = *fresh;
	row__complete(row, task);
	/* A stack may have taken the slot that was free a moment ago. */
	shard__keep(shard, shard__find(number, row->head.id), shard->used, ABI_WORDS(*row));
	return true;
}

/* Builds the records past the end of the log, and fills in the row. Returns where they end. */
static __always_inline __u32 describe(const struct hit *hit, struct place place,
				      struct task_struct *task, struct abi_row *row)
{
	struct abi_sample *sample = &row->sample;
	struct abi_shard *shard = place.shard;
	__u64 hash = config.seed;
	__u32 end = shard->used;
	struct abi_detail *detail;
	struct abi_stack *stack;

	*row = (struct abi_row){
		.samples = 1,
		.period = hit->period,
		.event = hit->event,
		/* A guest is interrupted, but passes no tracepoints. */
		.guest = hit->kind < HIT_TRACEPOINT && task->flags & PF_VCPU,
		.wait = hit->wait,
	};
	row__name_task(row, task, hit->pid, hit->tid, place.seat->cgroup.answer.id);

	if (hit__has_detail(hit) && (detail = shard__at(shard, end, ABI_MAX_DETAIL_WORDS))) {
		detail__take(detail, hit, place.seat);
		row->detail = end;
		end += detail->head.words;
		hash = detail->head.id;
	}

	if (hit->kind == HIT_FIRST_WAIT) {
		sample->kernel_ip = hit->ip;
	} else if (!arch__is_kernel_address(hit->ip)) {
		sample->user_ip = hit->ip;
	} else if ((stack = shard__at(shard, end, KERNEL_STACK_WORDS))) {
		if (hit->kind == HIT_SWITCH)
			switch_stack(place.seat, stack, hit->context);
		else
			kernel_stack(place.seat, stack, hit->context);
		sample->kernel_ip = hit->ip;
		row->kernel_stack = end;
		end += stack->head.words;
		hash = hash__add(hash, stack->head.id + 1);
	}

	place.seat->end = WALK_COMPLETE;
	if (hit->kind != HIT_FIRST_WAIT && user_stack(place.seat_number, place.shard_number, end) &&
	    (stack = shard__at(shard, end, ABI_WORDS(*stack)))) {
		/* A precise event's address names the leaf; the walk starts from the registers. */
		sample->user_ip = sample->user_ip ?: arch__place(task__registers(task));
		row->user_stack = end;
		end += stack->head.words;
		hash = hash__add(hash, stack->head.id);
	}
	row->head = (struct abi_record){ .id = row__hash(row, hash),
					 .words = ABI_WORDS(*row),
					 .kind = ABI_ROW };
	return end;
}

/* Counts or spills the seat's row, whose records reach up to `end`. True if the log had room. The
 * row is left with the id that userspace will know it by, or zero if it is lost. */
static __always_inline int settle_row(__u32 seat_number, __u32 shard_number, __u32 end,
				      int must_stay)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct abi_seat *seat = seat__get(seat_number);
	struct abi_shard *shard = shard__get(shard_number);
	struct abi_tally *tally = seat && shard ? shard__tally(shard, seat->row.event) : NULL;

	if (!tally)
		return false;

	bool has_room = shard__has_room(shard);
	if (has_room ? seat->end == WALK_MISSED : !must_stay) {
		__u64 id = seat->row.head.id;

		row__complete(&seat->row, task);
		/* Stacks that begin alike may end differently. */
		seat->row.head.id = hash__add(id, seat->row.sample.time);
		if (spill(shard, end, seat, seat_number, task)) {
			tally->spilled++;
			return has_room;
		}
		seat->row.head.id = id;
	}
	/* With no room to spill it, a sample is still counted, with the frames that it has. */
	if (!has_room || !count(shard, shard_number, &seat->row, task)) {
		tally->no_room++;
		seat->row.head.id = 0;
	}
	return has_room;
}

static __always_inline void sample__settle(const struct hit *hit, struct place place)
{
	struct task_struct *task = bpf_get_current_task_btf();
	__u32 end = describe(hit, place, task, &place.seat->row);
	/* Branches are counted only in the log, so their sample cannot leave for want of room. */
	bool branches = hit__has_branches(hit);

	if (settle_row(place.seat_number, place.shard_number, end, branches) && branches)
		branches__count(hit, place, &place.seat->row, task);
}

__noinline int search_cgroup(__u32 seat_number)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct abi_seat *seat = seat__get(seat_number);

	if (seat)
		cgroup_search__run(&seat->cgroup, BPF_CORE_READ(task, cgroups));
	return 0;
}

/* Leaves the running task's cgroup in the seat, and returns whether it is among the targets'. */
static __always_inline bool find_cgroup(struct place place)
{
	struct abi_cgroup_answer *answer = &place.seat->cgroup.answer;
	__u64 key = seat__cgroup_key(place.seat, bpf_get_current_task_btf());

	if (answer->key != key) {
		answer->key = key;
		search_cgroup(place.seat_number);
	}
	return answer->is_target;
}

static __always_inline void sample__take_at(const struct hit *hit, struct place place)
{
	struct abi_tally *tally = place.shard ? shard__tally(place.shard, hit->event) : NULL;

	if (!tally)
		return;
	tally->runs++;
	if (hit->is_target && find_cgroup(place))
		sample__settle(hit, place);
	else
		tally->filtered++;
}

static __always_inline void sample__take(const struct hit *hit)
{
	struct place place;

	if (!place__enter(&place)) {
		struct abi_event *event = event__get(hit->event);

		if (event && hit->is_target)
			__sync_fetch_and_add(&event->lost, 1);
		return;
	}

	sample__take_at(hit, place);
	place__leave(place);
}
