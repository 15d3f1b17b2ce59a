/* The kernel side's entry points. docs/architecture.md says how they work together. */
#include "sample.h"
#include "tracepoint.h"

/* The helpers that read memory and stacks are open only to programs under such a licence. */
char LICENSE[] SEC("license") = "GPL";

/* A counter's interrupt comes late, and the code that it counted may have entered the kernel. */
static __always_inline bool hit__has_skidded(const struct hit *hit)
{
	const struct abi_event *event =
		arch__is_kernel_address(hit->ip) ? event__get(hit->event) : NULL;

	return event && event->user_only;
}

static __always_inline int overflow(struct bpf_perf_event_data *context, enum hit_kind kind)
{
	struct hit hit;

	if (hit__start(&hit, context, kind)) {
		hit.ip = ((const struct arch_saved_registers *)&context->regs)->ip;
		if (hit__has_skidded(&hit))
			hit.ip = 0;
		hit.period = context->sample_period;
		sample__take(&hit);
	}
	/* Zero keeps the sample out of perf's ring. */
	return 0;
}

/* Each kind of hit has a handler of its own, which is loaded only if the run has such an event. */
SEC("perf_event")
int bpfprof_sample(struct bpf_perf_event_data *context)
{
	return overflow(context, HIT_PLAIN);
}

SEC("perf_event")
int bpfprof_fields(struct bpf_perf_event_data *context)
{
	return overflow(context, HIT_WITH_FIELDS);
}

SEC("tracepoint")
int bpfprof_trace(void *context)
{
	struct hit hit;

	if (is_tracing() && hit__start(&hit, context, HIT_TRACEPOINT) && tracepoint__read(&hit))
		sample__take(&hit);
	return TRACEPOINT_PASS_ON;
}

/*
 * The kernel counts the hits for which it could not run a program, but by program. So each
 * tracepoint has its own copy of this one, and all share the handler, which is slow to verify.
 */
SEC("tracepoint")
int bpfprof_relay(void *context)
{
	bpf_tail_call(context, &trace_handler, 0);
	return TRACEPOINT_PASS_ON;
}

/*
 * A process that maps code starts a new generation, so that samples from before and after do not
 * share a row. No tracepoint tells of a new mapping, but this one fires inside the system call.
 *
 * It also wakes userspace, to open the file before it can be deleted. perf's ring could do that,
 * but with an interrupt for each record of each process: 7% of a loop of short ones, in a VM.
 */
SEC("raw_tp/mmap_lock_released")
int bpfprof_mmap(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct abi_notice notice;

	if (task->mm && !task->mm->start_code)
		task__slot(task)->loading = task->tgid;
	if (!arch__is_mapping_code(task__registers(task)))
		return 0;
	__sync_fetch_and_add(&task__slot(task)->generation, 1);

	int pid = task__process_id(task);
	if (!bpf_ringbuf_query(&notices, BPF_RB_AVAIL_DATA) &&
	    (config.by_thread || task__is_target(task, pid, pid)))
		notice__send(&notice, ABI_NOTICE_MAPPED, pid, 0);
	return 0;
}

/* A new process is a target if its parent is. Its id may have been another's, so always write. */
SEC("tp_btf/sched_process_fork")
int bpfprof_fork(__u64 *arguments)
{
	struct task_struct *parent = (void *)arguments[0], *child = (void *)arguments[1];
	int parent_id = task__process_id(parent), id = task__id(child);

	if (id < 0)
		return 0;
	if (config.by_thread)
		targets__set(ABI_TARGET_THREAD, id, false);
	if (config.by_process && child->pid == child->tgid)
		targets__set(ABI_TARGET_PROCESS, id,
			     parent_id >= 0 && targets__has(ABI_TARGET_PROCESS, parent_id));
	return 0;
}

/* A short process is gone before userspace could read its arguments from /proc. */
SEC("raw_tp/sched_process_exec")
int bpfprof_exec(void)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct text_notice *notice = array__at(&notice_scratch, 0);
	__u64 size = task->mm->arg_end - task->mm->arg_start;
	int pid = task__process_id(task);

	task__slot(task)->loading = 0;
	if (!notice || !task__is_target(task, pid, pid))
		return 0;
	if (size > sizeof(notice->text))
		size = sizeof(notice->text);
	if (!bpf_probe_read_user(notice->text, size, (const void *)task->mm->arg_start))
		notice__send(&notice->head, ABI_NOTICE_ARGUMENTS, pid, size);
	return 0;
}

/* perf has no record for modules, and a new one may take the addresses of one that has left. */
SEC("raw_tp/module_load")
int bpfprof_module(__u64 *arguments)
{
	struct module *module = (void *)arguments[0];
	struct text_notice *notice = array__at(&notice_scratch, 0);

	if (notice && !bpf_probe_read_kernel(notice->text, sizeof(module->name), module->name))
		notice__send(&notice->head, ABI_NOTICE_MODULE, 0, sizeof(module->name));
	return 0;
}

struct abi_kernel_name kernel_name;

/* Run from userspace, to name one address. It spares us reading all of /proc/kallsyms.
 */
SEC("raw_tp")
int bpfprof_name(void)
{
	static const char format[] = "%pS";
	__u64 address = kernel_name.address;

	bpf_snprintf(kernel_name.text, sizeof(kernel_name.text), format, &address, sizeof(address));
	return 0;
}

/* Run from userspace, in a cgroup namespace of its own. */
SEC("raw_tp")
int bpfprof_homes(void)
{
	cgroups__tell_homes();
	return 0;
}
