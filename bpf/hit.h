/* What a handler has been called for, in terms that are the same for every kind of event. */
#pragma once

#include "tasks.h"

SHARED_ARRAY(events, struct abi_event);

/* It is a constant in each handler, so none has the code of another. */
enum hit_kind {
	HIT_PLAIN,
	HIT_WITH_FIELDS,
	HIT_TRACEPOINT,
	/* The task leaves its CPU; and its wait before it first ran, which has no stack. */
	HIT_SWITCH,
	HIT_FIRST_WAIT,
};

struct hit {
	enum hit_kind kind;
	void *context;
	__u32 event;
	/* Of that event; not for a plain hit. */
	const struct abi_event *how;
	int pid, tid;
	bool is_target;
	enum abi_wait wait;
	/* An address of zero is the place where the task entered the kernel. */
	__u64 ip, period;
};

static __always_inline struct abi_event *event__get(__u32 number)
{
	return array__at(&events, number);
}

static __always_inline __u32 off_cpu_event(void)
{
	return config.events - 1;
}

/* Fills in all but the address and the period. */
static __always_inline bool hit__start(struct hit *hit, void *context, enum hit_kind kind)
{
	struct task_struct *task = bpf_get_current_task_btf();

	*hit = (struct hit){ .kind = kind,
			     .context = context,
			     .event = kind == HIT_SWITCH  ? off_cpu_event()
				      : config.events > 1 ? bpf_get_attach_cookie(context)
							  : 0,
			     .pid = task__process_id(task),
			     .tid = task__id(task) };
	hit->is_target = task__is_target(task, hit->pid, hit->tid);
	if (kind == HIT_PLAIN || kind == HIT_SWITCH)
		return true;
	hit->how = event__get(hit->event);
	return hit->how;
}

static __always_inline bool hit__has_detail(const struct hit *hit)
{
	if (hit->kind == HIT_WITH_FIELDS)
		return hit->how->transaction || hit->how->weight;
	return hit->kind == HIT_TRACEPOINT && hit->how->trace;
}

static __always_inline bool hit__has_branches(const struct hit *hit)
{
	return hit->kind == HIT_WITH_FIELDS && hit->how->branches;
}
