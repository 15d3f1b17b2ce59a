/* What every part of the kernel side needs. */
#pragma once

#include "vmlinux.h"

#include <linux/bpf.h>
#include <linux/bpf_perf_event.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "abi.h"

#define HASH_FACTOR 0x9e3779b97f4a7c15

const volatile struct abi_config config;

#define ARRAY(name, kind, flags, type_of_value)            \
	struct {                                           \
		__uint(type, kind);                        \
		__uint(map_flags, flags);                  \
		__uint(key_size, sizeof(__u32));           \
		__uint(value_size, sizeof(type_of_value)); \
		__uint(max_entries, 1);                    \
	} name SEC(".maps")

/* An array that userspace maps. Sizes that depend on the run are set before loading. */
#define SHARED_ARRAY(name, type) ARRAY(name, BPF_MAP_TYPE_ARRAY, BPF_F_MMAPABLE, type)
/* One value for each CPU. */
#define SCRATCH(name, type) ARRAY(name, BPF_MAP_TYPE_PERCPU_ARRAY, 0, type)

static __always_inline void *array__at(void *array, __u32 index)
{
	return bpf_map_lookup_elem(array, &index);
}

/* For a given hash, no two words give one result: inputs that differ in one word never collide. */
static __always_inline __u64 hash__add(__u64 hash, __u64 word)
{
	hash = (hash ^ word) * HASH_FACTOR;
	return hash ^ hash >> 32;
}

static __always_inline const struct arch_saved_registers *task__registers(struct task_struct *task)
{
	return (const void *)bpf_task_pt_regs(task);
}
