/* An event as a perf.data file describes it: any version of struct perf_event_attr. */
#pragma once

#include "base/cursor.h"
#include "profile/profile.h"

struct perf_attr {
	u32 type, size;
	u64 config;
	/* Of each sample, unless those have their own. */
	u64 period;
	u64 sample_type, read_format, branch_sample_type, user_registers, interrupt_registers;
	/* The most frames that the kernel puts in a chain. */
	u32 max_stack;
	u8 precision;
	bool exclude_user, exclude_kernel, exclude_hv, exclude_host, exclude_guest;
	bool inherit, enable_on_exec, sample_id_all;
};

/* Steps over one. False if it is not all there. */
bool perf_attr__read(struct cursor *in, struct perf_attr *attr);

/* What perf would call it, for the caller to free. */
char *perf_attr__name(const struct perf_attr *attr);
/* Its branch records are the user's call stack, and no history. */
bool perf_attr__has_branch_chain(const struct perf_attr *attr);
enum sample_field perf_attr__fields(const struct perf_attr *attr);

/* A bit field of a word, counted from the first that was declared. */
static inline u64 perf__bits(u64 word, u32 first, u32 width, bool big_endian)
{
	return word >> (big_endian ? 64 - first - width : first) & ((1ULL << width) - 1);
}
