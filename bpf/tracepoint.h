/*
 * A tracepoint's program runs for every hit on every CPU, whatever its event says: so when to
 * sample, where, and how often are decided here.
 */
#pragma once

#include "hit.h"
#include "seat.h"

/* Zero would take the hit from every other user of the tracepoint. */
#define TRACEPOINT_PASS_ON 1

struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(__u32));
	__uint(max_entries, 1);
} trace_handler SEC(".maps");

/* By event: what the targets' hits have counted since the last sample. */
SCRATCH(trace_counts, __u64);

/* Completes the hit, and returns whether it is a sample. */
static __always_inline bool tracepoint__read(struct hit *hit)
{
	const struct arch_saved_registers *registers;
	__u64 *count = array__at(&trace_counts, hit->event), more = 1;

	if (!hit->is_target || !count)
		return true;
	if (hit->how->count_offset)
		bpf_probe_read_kernel(&more, sizeof(more), hit->context + hit->how->count_offset);
	*count += more;
	if (*count < hit->how->period)
		return false;
	hit->period = *count;
	*count = 0;

	/* A system call has not begun, or is over; its kernel stack is only the way here. */
	if (!hit->how->system_call) {
		__u64 ip;

		bpf_probe_read_kernel(&registers, sizeof(void *), hit->context);
		bpf_probe_read_kernel(&ip, sizeof(ip), &registers->ip);
		hit->ip = ip;
	}
	return true;
}
