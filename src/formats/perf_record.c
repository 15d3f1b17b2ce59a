#include "formats/perf_record.h"

#include <linux/perf_event.h>
#include <sys/sysmacros.h>

/* pid, tid and time end every record. */
#define TRAILER_SIZE 16

static void read_map(struct cursor *in, struct change *change)
{
	change->kind = CHANGE_MAP;
	change->pid = cursor__u32(in);
	change->tid = cursor__u32(in);
	change->start = cursor__u64(in);
	change->size = cursor__u64(in);
	change->offset = cursor__u64(in);

	u32 major = cursor__u32(in), minor = cursor__u32(in);
	change->file.device = makedev(major, minor);
	change->file.inode = cursor__u64(in);
	change->file.generation = cursor__u64(in);
	/* The protection and the flags. */
	cursor__take(in, sizeof(u64));
	change->text = cursor__string(in);
}

static void read_comm(struct cursor *in, u16 misc, struct change *change)
{
	change->kind = misc & PERF_RECORD_MISC_COMM_EXEC ? CHANGE_EXEC : CHANGE_RENAME;
	change->pid = cursor__u32(in);
	change->tid = cursor__u32(in);
	change->text = cursor__string(in);
}

static void read_task(struct cursor *in, enum change_kind kind, struct change *change)
{
	change->kind = kind;
	change->pid = cursor__u32(in);
	change->parent_pid = cursor__u32(in);
	change->tid = cursor__u32(in);
}

static void read_kernel_symbol(struct cursor *in, struct change *change)
{
	change->start = cursor__u64(in);
	change->size = cursor__u32(in);
	/* The kind of code. */
	cursor__take(in, sizeof(u16));
	change->kind = cursor__u16(in) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER
			       ? CHANGE_KERNEL_CODE_REMOVED
			       : CHANGE_KERNEL_CODE_ADDED;
	change->text = cursor__string(in);
}

bool perf_record__next(struct cursor *in, struct perf_record *record)
{
	*record = (struct perf_record){ .type = cursor__u32(in), .is_change = true };

	u16 misc = cursor__u16(in);
	u64 size = cursor__u16(in);
	struct cursor body =
		cursor__split(in, size - sizeof(struct perf_event_header) - TRAILER_SIZE);
	struct change *change = &record->change;
	change->pid = cursor__u32(in);
	change->tid = cursor__u32(in);
	change->time = cursor__u64(in);

	if (record->type == PERF_RECORD_MMAP2)
		read_map(&body, change);
	else if (record->type == PERF_RECORD_COMM)
		read_comm(&body, misc, change);
	else if (record->type == PERF_RECORD_FORK)
		read_task(&body, CHANGE_FORK, change);
	else if (record->type == PERF_RECORD_EXIT)
		read_task(&body, CHANGE_EXIT, change);
	else if (record->type == PERF_RECORD_KSYMBOL)
		read_kernel_symbol(&body, change);
	else
		record->is_change = false;
	return !in->overrun && !body.overrun;
}
