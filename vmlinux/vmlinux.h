/*
 * The kernel types that the BPF programs use, cut down to the members that they read. Offsets are
 * relocated at load time against the running kernel's BTF, so neither order nor gaps matter here.
 * Stable interfaces come from the UAPI headers instead.
 */
#pragma once

#include <linux/perf_event.h>
#include <linux/types.h>

#define TASK_RUNNING 0
#define PF_VCPU 0x00000001
#define PF_KTHREAD 0x00200000

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct ns_common {
	unsigned int inum;
};

struct pid_namespace {
	struct ns_common ns;
};

struct upid {
	int nr;
	struct pid_namespace *ns;
};

struct pid {
	unsigned int level;
	struct upid numbers[1];
};

struct mm_struct {
	unsigned long start_code;
	unsigned long start_stack;
	unsigned long arg_start;
	unsigned long arg_end;
};

/* Each CPU has one of these members. */
struct thread_struct {
	unsigned long fsbase;
	struct {
		unsigned long tp_value;
	} uw;
};

struct list_head {
	struct list_head *next;
};

struct kernfs_node {
	const char *name;
	__u64 id;
};

struct cgroup_root {
	int hierarchy_id;
};

struct cgroup_subsys_state {
	struct cgroup_subsys_state *parent;
};

struct cgroup {
	struct cgroup_subsys_state self;
	int level;
	struct kernfs_node *kn;
	struct cgroup_root *root;
};

struct cgrp_cset_link {
	struct cgroup *cgrp;
	struct list_head cgrp_link;
};

struct css_set {
	struct cgroup *dfl_cgrp;
	struct list_head cgrp_links;
};

struct cgroup_namespace {
	struct css_set *root_cset;
};

struct nsproxy {
	struct cgroup_namespace *cgroup_ns;
};

struct cred {
	struct {
		unsigned int val;
	} uid;
};

struct thread_info {
	__u32 cpu;
};

struct task_struct {
	struct thread_info thread_info;
	unsigned int __state;
	int exit_state;
	/* It has been a byte, and an int. */
	int on_cpu;
	unsigned long nvcsw;
	unsigned long nivcsw;
	const struct cred *cred;
	unsigned int flags;
	unsigned int in_execve : 1;
	int pid;
	int tgid;
	struct mm_struct *mm;
	struct task_struct *group_leader;
	struct pid *thread_pid;
	struct css_set *cgroups;
	struct nsproxy *nsproxy;
	__u64 start_time;
	__u64 self_exec_id;
	__u64 parent_exec_id;
	char comm[16];
	unsigned long sas_ss_sp;
	unsigned long sas_ss_size;
	struct thread_struct thread;
};

struct perf_sample_data {
	__u64 sample_flags;
	union perf_sample_weight weight;
	__u64 txn;
};

/* What the context of a perf_event program really is. */
struct bpf_perf_event_data_kern {
	struct perf_sample_data *data;
};

struct bpf_iter_meta {
	struct seq_file *seq;
};

struct bpf_iter__task {
	struct bpf_iter_meta *meta;
	struct task_struct *task;
};

struct module {
	char name[56];
};

#pragma clang attribute pop
