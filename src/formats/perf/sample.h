/* The fields of a PERF_RECORD_SAMPLE that a profile has a use for. */
#pragma once

#include "formats/perf/attr.h"
#include "formats/perf_record.h"

/* The cursors are over the record's own bytes. */
struct perf_sample {
	const struct perf_attr *attr;
	/* PERF_RECORD_MISC_KERNEL and the like. */
	u16 cpu_mode;
	u32 pid, tid, cpu;
	u64 ip, time, period, weight, transaction, cgroup;
	/* Words: see perf_sample__next_count. */
	struct cursor counts;
	/* Words: addresses, and the PERF_CONTEXT that those after it are in. */
	struct cursor chain;
	struct cursor raw;
	/* See perf_sample__next_branch. */
	struct cursor branches;
	/* A PERF_SAMPLE_REGS_ABI, the registers that were asked for, and the top of the stack. */
	u64 register_abi;
	struct cursor registers, stack;
};

/* The id of the event that wrote a sample; all of a file's events have it in one place. Or zero. */
u64 perf_sample__id(struct cursor body, const struct perf_attr *any);
/* False if the record is too short for what `attr` says that it holds. */
bool perf_sample__decode(struct perf_sample *sample, const struct perf_record *record,
			 const struct perf_attr *attr);

struct perf_count {
	u64 value, id;
};

/* Steps through the counters that were read with the sample. */
bool perf_sample__next_count(const struct perf_sample *sample, struct cursor *counts,
			     struct perf_count *count);

struct perf_branch {
	u64 from, to;
	enum branch_flags flags;
};

/* Latest first. */
bool perf_sample__next_branch(struct cursor *branches, struct perf_branch *branch);
