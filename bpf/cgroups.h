/*
 * Which cgroup a sample is in. Its name is sent from here, since a short-lived one is gone before
 * userspace could look, and inside a container there may be nowhere to look.
 */
#pragma once

#include "notices.h"

#define MAX_CGROUP_DEPTH 64
#define MAX_HIERARCHIES 32
#define TOLD_SLOTS 4096
/* A name is told again after minutes: so many jiffies, as a shift. */
#define TOLD 14

static __u64 told[TOLD_SLOTS];

static __always_inline __u64 cgroup__id(const struct cgroup *cgroup)
{
	return ABI_CGROUP_ID(BPF_CORE_READ(cgroup, root, hierarchy_id),
			     BPF_CORE_READ(cgroup, kn, id));
}

/* Steps through a task's cgroups, one for each hierarchy. NULL at the end. */
static __always_inline const struct cgroup *cgroup_search__next(struct abi_cgroup_search *search)
{
	/* A list_head begins with its `next`. Each type that is named costs a search at start-up.
	 */
	bpf_probe_read_kernel(&search->at, sizeof(search->at), (const void *)search->at);
	if (search->at == search->end)
		return NULL;

	const struct cgrp_cset_link *link =
		(const void *)(search->at -
			       bpf_core_field_offset(struct cgrp_cset_link, cgrp_link));
	return BPF_CORE_READ(link, cgrp);
}

static __always_inline void cgroup_search__start(struct abi_cgroup_search *search,
						 const struct css_set *set)
{
	search->at = search->end = (__u64)set + bpf_core_field_offset(struct css_set, cgrp_links);
}

/* The first of our hierarchies in which the task is below the root wins. */
static long choose_step(__u32 unused, struct abi_cgroup_search **context)
{
	struct abi_cgroup_search *search = *context;
	const struct cgroup *cgroup = cgroup_search__next(search);

	if (!cgroup)
		return 1;

	__u32 hierarchy = BPF_CORE_READ(cgroup, root, hierarchy_id), rank = 0;
#pragma unroll
	for (__u32 i = 0; i < ABI_MAX_HIERARCHIES; i++)
		rank |= i < config.hierarchies.count && config.hierarchies.ids[i] == hierarchy
				? ABI_MAX_HIERARCHIES - i
				: 0;
	if (rank && BPF_CORE_READ(cgroup, level))
		rank += ABI_MAX_HIERARCHIES;
	if (rank > search->rank) {
		search->rank = rank;
		search->chosen = (__u64)cgroup;
	}
	return 0;
}

static __always_inline bool cgroup__tell(const struct cgroup *cgroup, const struct cgroup *parent,
					 enum abi_notice_kind kind)
{
	struct abi_cgroup_notice *notice = bpf_ringbuf_reserve(&notices, sizeof(*notice), 0);

	if (!notice)
		return false;
	notice->head = (struct abi_notice){ .time = bpf_ktime_get_ns(), .kind = kind };
	notice->id = cgroup__id(cgroup);
	notice->parent = parent ? cgroup__id(parent) : 0;
	bpf_probe_read_kernel_str(notice->name, sizeof(notice->name),
				  BPF_CORE_READ(cgroup, kn, name));
	bpf_ringbuf_submit(notice, 0);
	return true;
}

static long climb_step(__u32 unused, struct abi_cgroup_search **context)
{
	struct abi_cgroup_search *search = *context;
	const struct cgroup *cgroup = (const void *)search->chosen;
	const void *state = BPF_CORE_READ(cgroup, self.parent);
	const struct cgroup *parent = state ? state - bpf_core_field_offset(cgroup->self) : NULL;

	if (config.cgroups[0]) {
		__u64 id = cgroup__id(cgroup);

#pragma unroll
		for (__u32 i = 0; i < ABI_MAX_TARGET_CGROUPS; i++)
			search->answer.is_target |= config.cgroups[i] && config.cgroups[i] == id;
	}
	if (search->telling)
		search->telling = cgroup__tell(cgroup, parent, ABI_NOTICE_CGROUP);
	search->chosen = (__u64)parent;
	return !parent;
}

static __always_inline void cgroup_search__run(struct abi_cgroup_search *search,
					       const struct css_set *set)
{
	search->rank = 0;
	search->chosen = (__u64)BPF_CORE_READ(set, dfl_cgrp);
	if (config.hierarchies.count > 1 || config.hierarchies.ids[0]) {
		cgroup_search__start(search, set);
		bpf_loop(MAX_HIERARCHIES, choose_step, &search, 0);
	}
	search->answer.id = cgroup__id((const void *)search->chosen);

	__u64 news = hash__add(search->answer.id, bpf_jiffies64() >> TOLD << 32),
	      *last = &told[hash__add(0, search->answer.id) % TOLD_SLOTS];
	bool due = *last != news;
	search->telling = due;
	search->answer.is_target = !config.cgroups[0];
	if (due || config.cgroups[0])
		bpf_loop(MAX_CGROUP_DEPTH, climb_step, &search, 0);
	if (search->telling)
		*last = news;
	else if (due)
		search->answer.key = 0;
}

/* What a search for this task is remembered under, until the next drain. A task that moves gets
 * another set. */
static __always_inline __u64 seat__cgroup_key(struct abi_seat *seat, struct task_struct *task)
{
	/* By way of memory, a pointer becomes a number, and no helper is called. */
	volatile __u64 *set = &seat->cgroup.at;

	*set = (__u64)task->cgroups;
	return hash__add(task->group_leader->start_time, (__u64)seat->drains << 32) ^ *set;
}

static long home_step(__u32 unused, struct abi_cgroup_search *search)
{
	const struct cgroup *cgroup = cgroup_search__next(search);

	return !cgroup || !cgroup__tell(cgroup, NULL, ABI_NOTICE_HOME);
}

/* Tells which cgroups are the roots of the running task's namespace. */
static __always_inline void cgroups__tell_homes(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct abi_cgroup_search search = { 0 };

	cgroup_search__start(&search, BPF_CORE_READ(task, nsproxy, cgroup_ns, root_cset));
	bpf_loop(MAX_HIERARCHIES, home_step, &search, 0);
}
