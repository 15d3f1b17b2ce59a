#include "formats/perf_record.h"

#include <linux/perf_event.h>
#include <sys/sysmacros.h>

static void read_file_id(struct cursor *in, struct perf_record *record)
{
	if (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		u8 size = cursor__u8(in);

		cursor__take(in, sizeof(u32) - sizeof(size));
		record->build_id = cursor__split(in, MIN(size, BUILD_ID_ROOM));
		cursor__take(in, BUILD_ID_ROOM - MIN(size, BUILD_ID_ROOM));
		return;
	}

	u32 major = cursor__u32(in), minor = cursor__u32(in);
	record->change.file.device = makedev(major, minor);
	record->change.file.inode = cursor__u64(in);
	record->change.file.generation = cursor__u64(in);
}

static void read_map(struct cursor *in, struct perf_record *record)
{
	struct change *change = &record->change;

	change->kind = CHANGE_MAP;
	change->pid = cursor__u32(in);
	change->tid = cursor__u32(in);
	change->start = cursor__u64(in);
	change->size = cursor__u64(in);
	change->offset = cursor__u64(in);
	if (record->type == PERF_RECORD_MMAP2) {
		read_file_id(in, record);
		/* The protection and the flags. */
		cursor__take(in, sizeof(u64));
	}
	change->text = cursor__string(in);
	record->is_change = !(record->misc & PERF_RECORD_MISC_MMAP_DATA);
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
	change->parent_tid = cursor__u32(in);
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

static bool read_trailer(struct perf_record *record, u64 fields)
{
	const u64 possible = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
			     PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	struct cursor in =
		cursor__tail(record->body, __builtin_popcountll(fields & possible) * sizeof(u64));

	if (fields & PERF_SAMPLE_TID) {
		record->change.pid = cursor__u32(&in);
		record->change.tid = cursor__u32(&in);
	}
	if (fields & PERF_SAMPLE_TIME)
		record->change.time = cursor__u64(&in);
	if (fields & PERF_SAMPLE_IDENTIFIER)
		in = cursor__tail(in, sizeof(u64));
	if (fields & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER))
		record->id = cursor__u64(&in);
	return !in.overrun;
}

bool perf_record__decode(struct perf_record *record, u64 trailer)
{
	struct change *change = &record->change;
	struct cursor in = record->body;

	*record = (struct perf_record){ record->type, record->misc, in, .is_change = true };
	if (!read_trailer(record, trailer))
		return false;
	if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
		read_map(&in, record);
	else if (record->type == PERF_RECORD_COMM)
		read_comm(&in, record->misc, change);
	else if (record->type == PERF_RECORD_FORK)
		read_task(&in, CHANGE_FORK, change);
	else if (record->type == PERF_RECORD_EXIT)
		read_task(&in, CHANGE_EXIT, change);
	else if (record->type == PERF_RECORD_KSYMBOL)
		read_kernel_symbol(&in, change);
	else
		record->is_change = false;
	return !in.overrun;
}

bool perf_record__next(struct cursor *in, struct perf_record *record)
{
	return perf_record__split(in, record) &&
	       perf_record__decode(record, PERF_RECORD_SAMPLE_TYPE);
}
