/* The ring that carries news to userspace. */
#pragma once

#include "common.h"

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 256 * 1024);
} notices SEC(".maps");

struct text_notice {
	struct abi_notice head;
	char text[ABI_MAX_TEXT];
};

/* Tracepoints that build a notice run with preemption off and never inside each other. */
SCRATCH(notice_scratch, struct text_notice);

static __always_inline bool notice__send(struct abi_notice *notice, enum abi_notice_kind kind,
					 __u32 pid, __u64 text_size)
{
	*notice = (struct abi_notice){ .time = bpf_ktime_get_ns(), .kind = kind, .pid = pid };
	return !bpf_ringbuf_output(&notices, notice, sizeof(*notice) + text_size, 0);
}
