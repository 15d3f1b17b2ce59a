#include "capture/ring/ring_log.h"

#include <linux/perf_event.h>

#include "capture/log.h"

void ring_log__free(struct ring_log *writer)
{
	ring_tasks__free(&writer->tasks);
	copy_walker__free(&writer->walker);
}

/* The chain has the mark of its context, the sampled address, and then the callers. */
static u32 add_kernel_stack(u64_vec *log, const struct perf_sample *sample)
{
	const size_t skipped = 2 * sizeof(u64), most = ABI_MAX_KERNEL_FRAMES * sizeof(u64);
	struct cursor callers = sample->chain;
	bool cut = cursor__left(&callers) / sizeof(u64) > sample->attr->max_stack;

	cursor__take(&callers, skipped);
	return log__add(log, ABI_STACK, cut ? WALK_KERNEL_CUT : WALK_COMPLETE, callers.at,
			MIN(cursor__left(&callers), most));
}

static u32 add_detail(u64_vec *log, const struct perf_sample *sample,
		      const struct abi_fields *fields)
{
	enum sample_field has = perf_attr__fields(sample->attr);

	if (has & SAMPLE_TRACE)
		return log__add(log, ABI_DETAIL, 0, sample->raw.at, cursor__left(&sample->raw));
	return has & (SAMPLE_TRANSACTION | SAMPLE_WEIGHT)
		       ? log__add(log, ABI_DETAIL, 0, fields, sizeof(*fields))
		       : 0;
}

static void add_branches(u64_vec *log, struct cursor in, struct abi_branch branch)
{
	branch.row.head = (struct abi_record){ .words = ABI_WORDS(branch), .kind = ABI_BRANCH };
	while (cursor__left(&in) >= sizeof(branch.entry)) {
		memcpy(&branch.entry, cursor__take(&in, sizeof(branch.entry)),
		       sizeof(branch.entry));
		vec__append(log, (const u64 *)&branch, ABI_WORDS(branch));
	}
}

void ring_log__add(struct ring_log *writer, const struct copied_sample *copy, u64_vec *log)
{
	const struct perf_sample *sample = &copy->sample;
	const struct abi_fields fields = { sample->transaction, sample->weight };
	struct abi_row row = {
		.head = { .words = ABI_WORDS(row), .kind = ABI_ROW },
		.samples = 1,
		.period = sample->period,
		.event = copy->event,
		.guest = sample->cpu_mode == PERF_RECORD_MISC_GUEST_KERNEL ||
			 sample->cpu_mode == PERF_RECORD_MISC_GUEST_USER,
		.sample = { .pid = sample->pid, .tid = sample->tid, .time = sample->time },
	};

	vec__extend_to(log, ABI_LOG_START);
	ring_tasks__describe(&writer->tasks, &row.sample);
	add_branches(log, sample->branches, (struct abi_branch){ row, fields });
	row.detail = add_detail(log, sample, &fields);
	/* The interrupt of a user event may come late, in the kernel. */
	if (sample->cpu_mode == PERF_RECORD_MISC_KERNEL && !sample->attr->exclude_kernel) {
		row.sample.kernel_ip = sample->ip;
		row.kernel_stack = add_kernel_stack(log, sample);
	}
	if (perf_sample__can_be_walked(sample)) {
		const struct space *space =
			spaces__find(writer->tasks.spaces, sample->pid, sample->time);
		struct user_stack stack =
			copy_walker__walk(&writer->walker, sample, space, sample->time);

		row.sample.user_ip = stack.ip;
		row.user_stack = log__add(log, ABI_STACK, stack.end, stack.callers,
					  stack.depth * sizeof(u64));
	}
	vec__append(log, (const u64 *)&row, ABI_WORDS(row));
}
