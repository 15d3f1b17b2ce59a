/* Sending userspace a sample that cannot be finished here, with the stack that it needs. */
#pragma once

#include "user_stack.h"

/* A stack is searched this far for pages that are present. */
#define MAX_SPILL_SPAN (64 * 1024 * 1024)
/* Searching down from a stack's top, so many absent pages in a row mean that it has ended. */
#define MAX_HOLE_PAGES 32

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, ARCH_PAGE_SIZE);
} spills SEC(".maps");

static long send_page(__u32 unused, struct abi_page_job **context)
{
	struct abi_page_job *job = *context;
	const void *address = (const void *)job->address;
	__u8 probe;

	job->address += job->stride;
	/* A reservation that is given back still takes its room in the ring, so look first. */
	if (bpf_probe_read_user(&probe, sizeof(probe), address))
		return ++job->hole >= job->max_hole;
	job->hole = 0;

	struct abi_page *page = bpf_ringbuf_reserve(&spills, sizeof(*page), 0);
	if (!page) {
		job->no_room = true;
		return 1;
	}
	page->head = (struct abi_record){ .id = (__u64)address, .kind = ABI_PAGE };
	page->serial = job->serial;
	page->seat = job->seat;
	if (bpf_probe_read_user(page->bytes, sizeof(page->bytes), address))
		bpf_ringbuf_discard(page, BPF_RB_NO_WAKEUP);
	else
		bpf_ringbuf_submit(page, BPF_RB_NO_WAKEUP);
	return ++job->sent >= ABI_MAX_STACK_COPY / ARCH_PAGE_SIZE;
}

static __always_inline void send_pages(struct abi_page_job *job, __u64 first, __u64 count,
				       bool downwards)
{
	job->address = first * ARCH_PAGE_SIZE;
	job->stride = downwards ? -ARCH_PAGE_SIZE : ARCH_PAGE_SIZE;
	job->hole = 0;
	job->max_hole = downwards ? MAX_HOLE_PAGES : count;
	bpf_loop(count, send_page, &job, 0);
}

/* glibc and musl keep a thread's own data just above its stack. */
static __always_inline __u64 thread_data(struct task_struct *task)
{
	__u64 address = task->thread.ARCH_THREAD_POINTER, first;

	if (bpf_probe_read_user(&first, sizeof(first), (const void *)address))
		return 0;
	return !ARCH_THREAD_POINTS_AT_ITSELF || first == address ? address : 0;
}

/* Sends the stack from `sp` to its top. False if the ring had no room for all of it. */
__noinline int spill_stack(__u32 number, __u64 sp, __u64 serial)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct abi_seat *seat = seat__get(number);
	__u64 home = task->pid == task->tgid ? task->mm->start_stack : thread_data(task);
	bool in_handler = sp - task->sas_ss_sp < task->sas_ss_size;
	__u64 top = in_handler ? task->sas_ss_sp + task->sas_ss_size : home;

	if (!seat)
		return false;

	if (top - sp > MAX_SPILL_SPAN)
		top = sp + ABI_BLIND_STACK_COPY;

	__u64 first = (sp - ARCH_RED_ZONE) / ARCH_PAGE_SIZE;
	struct abi_page_job *job = &seat->pages;
	*job = (struct abi_page_job){ .serial = serial, .seat = number };
	send_pages(job, first, top / ARCH_PAGE_SIZE - first + 1, false);
	/* Only a walk would tell where the signal came, so take all of that stack that is in use.
	 */
	if (in_handler)
		send_pages(job, home / ARCH_PAGE_SIZE, MAX_SPILL_SPAN / ARCH_PAGE_SIZE, true);
	return !job->no_room;
}

/* The seat's row points at records that lie from the end of the log up to `end`. */
static __always_inline bool spill(struct abi_shard *shard, __u32 end, const struct abi_seat *seat,
				  __u32 number, struct task_struct *task)
{
	const struct abi_row *row = &seat->row;
	__u64 start = shard->used - ABI_LOG_START,
	      words = end - start + ABI_WORDS(struct abi_spill);
	struct abi_spill *spill = shard__at(shard, end, ABI_WORDS(*spill));

	if (!spill)
		return false;
	/* A call is slower than a copy in line, but is verified sooner, and spills are rare. */
	bpf_probe_read_kernel(&spill->row, sizeof(*row), row);
	spill->row.head.kind = ABI_SPILL;
	spill->row.kernel_stack -= row->kernel_stack ? start : 0;
	spill->row.user_stack -= row->user_stack ? start : 0;
	spill->row.detail -= row->detail ? start : 0;
	spill->serial = seat->gate & ~ABI_GATE_SHARD;
	spill->space = seat->space;
	spill->cpu = bpf_get_smp_processor_id();
	spill->seat = number;
	spill->kernel_pid = task->tgid;
	bpf_probe_read_kernel(&spill->state, sizeof(spill->state), &seat->walk.at);
	if (row->user_stack && seat->end == WALK_MISSED &&
	    !spill_stack(number, spill->state.registers[ARCH_SP], spill->serial))
		return false;

	/* Only now: Linux 6.1 forgets the bounds of a position that is kept on the stack. */
	void *message = shard__at(shard, shard->used, ABI_MAX_SAMPLE_WORDS);

	words -= ABI_LOG_START;
	barrier_var(words);
	return message && words <= ABI_MAX_SAMPLE_WORDS &&
	       !bpf_ringbuf_output(&spills, message, words * sizeof(__u64), BPF_RB_FORCE_WAKEUP);
}
