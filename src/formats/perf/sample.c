#include "formats/perf/sample.h"

#include <linux/perf_event.h>

#define WORD sizeof(u64)
#define BRANCH_WORDS 3
/* From Linux 6.8: each branch has another word, and those follow the branches. */
#define BRANCH_COUNTERS (1U << 19)

static inline void skip_words(struct cursor *in, u64 present)
{
	if (present)
		cursor__take(in, __builtin_popcountll(present) * WORD);
}

static inline struct cursor split_words(struct cursor *in, u64 count, u64 words_each)
{
	return cursor__split(in, MIN(count, UINT32_MAX) * words_each * WORD);
}

u64 perf_sample__id(struct cursor body, const struct perf_attr *any)
{
	u64 type = any->sample_type;

	if (!(type & PERF_SAMPLE_IDENTIFIER))
		skip_words(&body, type & (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
					  PERF_SAMPLE_ADDR));
	return type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID) ? cursor__u64(&body) : 0;
}

static u64 time_fields(u64 read_format)
{
	return read_format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
}

/* A group has its times before its counters; a single counter has them after its value. */
static struct cursor read_counts(struct cursor *in, u64 format)
{
	u64 words = 1 + __builtin_popcountll(format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));

	if (!(format & PERF_FORMAT_GROUP))
		return split_words(in, 1, words + __builtin_popcountll(time_fields(format)));

	u64 count = cursor__u64(in);
	skip_words(in, time_fields(format));
	return split_words(in, count, words);
}

bool perf_sample__next_count(const struct perf_sample *sample, struct cursor *counts,
			     struct perf_count *count)
{
	u64 format = sample->attr->read_format;

	count->value = cursor__u64(counts);
	skip_words(counts, format & PERF_FORMAT_GROUP ? 0 : time_fields(format));
	count->id = format & PERF_FORMAT_ID ? cursor__u64(counts) : 0;
	skip_words(counts, format & PERF_FORMAT_LOST);
	return !counts->overrun;
}

static struct cursor read_branches(struct cursor *in, u64 branch_type)
{
	u64 count = cursor__u64(in);

	skip_words(in, branch_type & PERF_SAMPLE_BRANCH_HW_INDEX);

	struct cursor branches = split_words(in, count, BRANCH_WORDS);
	if (branch_type & BRANCH_COUNTERS)
		split_words(in, count, 1);
	return branches;
}

bool perf_sample__next_branch(struct cursor *branches, struct perf_branch *branch)
{
	/* In the order of the bit fields of struct perf_branch_entry. */
	static const enum branch_flags meanings[] = { BRANCH_MISPREDICTED, BRANCH_PREDICTED,
						      BRANCH_IN_TRANSACTION, BRANCH_ABORT };

	branch->from = cursor__u64(branches);
	branch->to = cursor__u64(branches);
	branch->flags = 0;

	u64 word = cursor__u64(branches);
	array__for_each(meaning, meanings)
		branch->flags |=
			perf__bits(word, meaning - meanings, 1, branches->big_endian) * *meaning;
	return !branches->overrun;
}

/* Of the room that was asked for, only so much was there to be copied. */
static struct cursor read_stack(struct cursor *in)
{
	u64 room = cursor__u64(in);
	struct cursor bytes = cursor__split(in, room);

	return cursor__split(&bytes, room ? cursor__u64(in) : 0);
}

static void read_rare_fields(struct perf_sample *sample, struct cursor *in)
{
	const struct perf_attr *attr = sample->attr;
	u64 type = attr->sample_type;

	if (type & PERF_SAMPLE_RAW)
		sample->raw = cursor__split(in, cursor__u32(in));
	if (type & PERF_SAMPLE_BRANCH_STACK)
		sample->branches = read_branches(in, attr->branch_sample_type);
	if (type & PERF_SAMPLE_REGS_USER)
		sample->register_abi = cursor__u64(in);
	if (sample->register_abi)
		sample->registers = split_words(in, __builtin_popcountll(attr->user_registers), 1);
	if (type & PERF_SAMPLE_STACK_USER)
		sample->stack = read_stack(in);
	if (type & PERF_SAMPLE_WEIGHT_TYPE)
		sample->weight =
			cursor__u64(in) & (type & PERF_SAMPLE_WEIGHT ? UINT64_MAX : UINT32_MAX);
	skip_words(in, type & PERF_SAMPLE_DATA_SRC);
	if (type & PERF_SAMPLE_TRANSACTION)
		sample->transaction = cursor__u64(in);
	if (!(type & PERF_SAMPLE_CGROUP))
		return;
	if (type & PERF_SAMPLE_REGS_INTR && cursor__u64(in))
		skip_words(in, attr->interrupt_registers);
	skip_words(in, type & PERF_SAMPLE_PHYS_ADDR);
	sample->cgroup = cursor__u64(in);
}

bool perf_sample__decode(struct perf_sample *sample, const struct perf_record *record,
			 const struct perf_attr *attr)
{
	static const struct perf_sample nothing = { .pid = UINT32_MAX,
						    .tid = UINT32_MAX,
						    .cpu = CPU_UNKNOWN };
	struct cursor in = record->body;
	u64 type = attr->sample_type;

	*sample = nothing;
	sample->attr = attr;
	sample->cpu_mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	skip_words(&in, type & PERF_SAMPLE_IDENTIFIER);
	if (type & PERF_SAMPLE_IP)
		sample->ip = cursor__u64(&in);
	if (type & PERF_SAMPLE_TID) {
		sample->pid = cursor__u32(&in);
		sample->tid = cursor__u32(&in);
	}
	if (type & PERF_SAMPLE_TIME)
		sample->time = cursor__u64(&in);
	skip_words(&in, type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID));
	if (type & PERF_SAMPLE_CPU) {
		sample->cpu = cursor__u32(&in);
		cursor__take(&in, sizeof(u32));
	}
	sample->period = type & PERF_SAMPLE_PERIOD ? cursor__u64(&in) : attr->period;
	if (type & PERF_SAMPLE_READ)
		sample->counts = read_counts(&in, attr->read_format);
	if (type & PERF_SAMPLE_CALLCHAIN)
		sample->chain = split_words(&in, cursor__u64(&in), 1);
	read_rare_fields(sample, &in);
	return !in.overrun;
}
