/*
 * Time off the CPU. A stack can be walked only as its thread leaves the CPU, and how long it waits
 * is known only later, perhaps on another CPU and many drains on. So leaving is a sample like any
 * other, with no period; the thread remembers the id of that row; and its time is summed under the
 * id, in a record of its own. Userspace joins the two.
 *
 * A wait is settled when its thread next leaves, so that a switch takes one seat, and by the sweep
 * before each drain. Whichever of them moves `settled` owns the time that it moved over.
 */
#pragma once

#include "sample.h"

/* A thread's last wait. A time is zero until it has come. */
struct wait {
	/* Zero if there is nothing more to count. */
	__u64 settled;
	__u64 woken, ended;
	/* Zero for a new thread, which waits before it has a stack. */
	__u64 row;
	/* A seat remembers only the last search for a cgroup, and threads take turns in it. */
	struct abi_cgroup_answer cgroup;
};

/* Entries are made at forks and by the sweep: to allocate under the scheduler's lock can hang. */
struct {
	__uint(type, BPF_MAP_TYPE_TASK_STORAGE);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, int);
	__type(value, struct wait);
} waits SEC(".maps");

static __always_inline struct wait *task__wait(struct task_struct *task, bool create)
{
	return bpf_task_storage_get(&waits, task, NULL,
				    create ? BPF_LOCAL_STORAGE_GET_F_CREATE : 0);
}

static __always_inline void count_lost_wait(void)
{
	struct abi_event *event = event__get(off_cpu_event());

	if (event)
		__sync_fetch_and_add(&event->lost, 1);
}

/* The part of a wait that lies between two times. */
static __always_inline struct abi_waited wait__between(const struct wait *wait, __u64 from,
						       __u64 to)
{
	__u64 woken = wait->woken ?: to;

	to = to < from ? from : to;
	woken = woken < from ? from : woken > to ? to : woken;
	return (struct abi_waited){
		.head = { .id = hash__add(wait->row, ABI_WAITED),
			  .words = ABI_WORDS(struct abi_waited),
			  .kind = ABI_WAITED },
		.row = wait->row,
		.asleep = woken - from,
		.runnable = to - woken,
	};
}

static __always_inline bool waited__count(const struct abi_waited *fresh, struct place place)
{
	long found = shard__find(place.shard_number, fresh->head.id);
	struct abi_shard *shard = place.shard;
	struct abi_waited *sum =
		shard ? shard__at(shard, found >= 0 ? found : shard->used, ABI_WORDS(*sum)) : NULL;

	if (!sum || (found < 0 && !shard__has_room(shard)))
		return false;
	if (found >= 0) {
		sum->asleep += fresh->asleep;
		sum->runnable += fresh->runnable;
	} else {
		*sum = *fresh;
		shard__keep(shard, found, shard->used, ABI_WORDS(*sum));
	}
	return true;
}

/* For time that has no shard to go to. */
static __always_inline void waited__send(const struct abi_waited *waited)
{
	struct abi_waited_notice notice = { .waited = *waited };

	if (!notice__send(&notice.head, ABI_NOTICE_WAITED, 0, sizeof(*waited)))
		count_lost_wait();
}

/* Takes what is left of the running thread's last wait. False if that is nothing. */
static __always_inline bool wait__close(struct wait *wait, struct abi_waited *rest)
{
	__u64 from = __sync_lock_test_and_set(&wait->settled, 0);

	*rest = wait__between(wait, from, wait->ended);
	return from && wait->ended;
}

static __always_inline void wait__open(struct wait *wait, __u64 row, __u64 now, bool runnable)
{
	wait->row = row;
	wait->woken = runnable ? now : 0;
	wait->ended = 0;
	/* Last, and ordered: the sweep may be looking. */
	__sync_val_compare_and_swap(&wait->settled, 0, now);
}

/* Counts the last wait of the thread that is leaving, and begins the next. */
static __always_inline void wait__turn(struct wait *wait, struct hit *hit, struct place place,
				       __u64 now)
{
	struct abi_waited rest;

	if (!wait__close(wait, &rest)) {
		/* The sweep has had it all. */
	} else if (!rest.row) {
		struct hit first = *hit;

		first.kind = HIT_FIRST_WAIT;
		first.wait = ABI_RUNNABLE;
		first.period = rest.runnable;
		sample__take_at(&first, place);
	} else if (!waited__count(&rest, place)) {
		waited__send(&rest);
	}
	if (bpf_get_current_task_btf()->exit_state)
		return;
	place.seat->row.head.id = 0;
	sample__take_at(hit, place);
	if (place.seat->row.head.id)
		wait__open(wait, place.seat->row.head.id, now, hit->wait == ABI_RUNNABLE);
}

/* The running thread leaves its CPU. `now` is zero unless the clock has been read. */
static __always_inline void waits__leave(void *context, bool preempted, __u64 now)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct wait *wait = task__wait(task, false);
	struct abi_waited rest;
	struct place place;
	struct hit hit;

	if (!is_tracing()) {
		/* The last wait can be left to the sweep, unless that will not find the thread. */
		if (wait && task->exit_state && wait__close(wait, &rest) && rest.row)
			waited__send(&rest);
		return;
	}
	hit__start(&hit, context, HIT_SWITCH);
	if (!wait || !place__enter(&place)) {
		if (hit.is_target)
			count_lost_wait();
		return;
	}

	hit.ip = ABI_IN_SCHEDULER;
	hit.wait = preempted || task->__state == TASK_RUNNING ? ABI_RUNNABLE : ABI_ASLEEP;
	place.seat->cgroup.answer = wait->cgroup;
	wait__turn(wait, &hit, place, now ?: bpf_ktime_get_ns());
	wait->cgroup = place.seat->cgroup.answer;
	place__leave(place);
}
