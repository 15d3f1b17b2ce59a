#include "formats/perf/attr.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

#include "formats/event_names.h"

/* Where the flags are among the bit fields of struct perf_event_attr. */
enum {
	BIT_INHERIT = 1,
	BIT_EXCLUDE_USER = 4,
	BIT_EXCLUDE_KERNEL,
	BIT_EXCLUDE_HV,
	BIT_ENABLE_ON_EXEC = 12,
	BIT_PRECISE_IP = 15,
	BIT_SAMPLE_ID_ALL = 18,
	BIT_EXCLUDE_HOST,
	BIT_EXCLUDE_GUEST,
};

/* What an older version lacks is zero. */
static u64 member_at(struct cursor attr, size_t offset, size_t size)
{
	cursor__take(&attr, offset);
	return cursor__uint(&attr, size);
}

#define MEMBER(attr, name)                                      \
	member_at(attr, offsetof(struct perf_event_attr, name), \
		  sizeof(((struct perf_event_attr *)0)->name))

bool perf_attr__read(struct cursor *in, struct perf_attr *attr)
{
	u32 size = MEMBER(*in, size) ?: PERF_ATTR_SIZE_VER0;
	struct cursor bytes = cursor__split(in, size);
	u64 flags = member_at(bytes, offsetof(struct perf_event_attr, read_format) + sizeof(u64),
			      sizeof(u64));
	bool big = in->big_endian;

	*attr = (struct perf_attr){
		.type = MEMBER(bytes, type),
		.size = size,
		.config = MEMBER(bytes, config),
		.period = MEMBER(bytes, sample_period),
		.sample_type = MEMBER(bytes, sample_type),
		.read_format = MEMBER(bytes, read_format),
		.branch_sample_type = MEMBER(bytes, branch_sample_type),
		.user_registers = MEMBER(bytes, sample_regs_user),
		.interrupt_registers = MEMBER(bytes, sample_regs_intr),
		.max_stack = MEMBER(bytes, sample_max_stack) ?: PERF_MAX_STACK_DEPTH,
		.precision = perf__bits(flags, BIT_PRECISE_IP, 2, big),
		.exclude_user = perf__bits(flags, BIT_EXCLUDE_USER, 1, big),
		.exclude_kernel = perf__bits(flags, BIT_EXCLUDE_KERNEL, 1, big),
		.exclude_hv = perf__bits(flags, BIT_EXCLUDE_HV, 1, big),
		.exclude_host = perf__bits(flags, BIT_EXCLUDE_HOST, 1, big),
		.exclude_guest = perf__bits(flags, BIT_EXCLUDE_GUEST, 1, big),
		.inherit = perf__bits(flags, BIT_INHERIT, 1, big),
		.enable_on_exec = perf__bits(flags, BIT_ENABLE_ON_EXEC, 1, big),
		.sample_id_all = perf__bits(flags, BIT_SAMPLE_ID_ALL, 1, big),
	};
	return !in->overrun && size >= PERF_ATTR_SIZE_VER0;
}

char *perf_attr__name(const struct perf_attr *attr)
{
	bool by_mode = attr->exclude_kernel || attr->exclude_user || attr->exclude_hv;
	/* perf leaves guests out of a plain event, and in one that has other modifiers. */
	bool by_machine = attr->exclude_host || attr->exclude_guest == (by_mode || attr->precision);
	OWNED(free) char *name = generic_event__name(attr->type, attr->config);
	OWNED(free)
	char *modifiers = alloc__format(
		"%s%s%s%.*s%s%s", by_mode && !attr->exclude_kernel ? "k" : "",
		by_mode && !attr->exclude_user ? "u" : "", by_mode && !attr->exclude_hv ? "h" : "",
		attr->precision, "ppp", by_machine && !attr->exclude_host ? "H" : "",
		by_machine && !attr->exclude_guest ? "G" : "");

	if (!name && attr->type == PERF_TYPE_RAW)
		name = alloc__format("raw 0x%" PRIx64, attr->config);
	if (!name)
		name = alloc__format("type %u, config 0x%" PRIx64, attr->type, attr->config);
	return alloc__format("%s%s%s", name, *modifiers ? ":" : "", modifiers);
}

bool perf_attr__has_branch_chain(const struct perf_attr *attr)
{
	return attr->sample_type & PERF_SAMPLE_BRANCH_STACK &&
	       attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;
}

enum sample_field perf_attr__fields(const struct perf_attr *attr)
{
	u64 type = attr->sample_type;

	return (type & PERF_SAMPLE_TRANSACTION ? SAMPLE_TRANSACTION : 0) |
	       (type & PERF_SAMPLE_WEIGHT_TYPE ? SAMPLE_WEIGHT : 0) |
	       (type & PERF_SAMPLE_BRANCH_STACK && !perf_attr__has_branch_chain(attr)
			? SAMPLE_BRANCHES
			: 0) |
	       (type & PERF_SAMPLE_RAW && attr->type == PERF_TYPE_TRACEPOINT ? SAMPLE_TRACE : 0);
}
