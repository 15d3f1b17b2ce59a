/* Taking what a sample carries beside its stack into a record: rows with one stack differ by it. */
#pragma once

#include "hit.h"

#define TRACE_WORDS (ABI_MAX_TRACE / sizeof(__u64))
/* Of a string that a system call is given. */
#define MAX_ARGUMENT 1024

/* These are not in the program's public context. A driver fills in only those that it flags. */
static __always_inline void fields__read(struct abi_fields *fields, const struct hit *hit)
{
	const struct bpf_perf_event_data_kern *context = hit->context;
	const struct perf_sample_data *data = BPF_CORE_READ(context, data);
	__u64 present = BPF_CORE_READ(data, sample_flags);

	*fields = (struct abi_fields){ 0 };
	if (hit->how->transaction && present & PERF_SAMPLE_TRANSACTION)
		bpf_core_read(&fields->transaction, sizeof(__u64), &data->txn);
	if (hit->how->weight && present & PERF_SAMPLE_WEIGHT_TYPE)
		bpf_core_read(&fields->weight, sizeof(__u64), &data->weight);
}

struct trace_job {
	struct abi_detail *detail;
	const struct abi_event *how;
	__u64 *size;
};

/* The caller may use `room` bytes from there. NULL if a record is shorter. */
static __always_inline void *trace__at(struct abi_detail *detail, __u64 offset, __u32 room)
{
	barrier_var(offset);
	return offset <= ABI_MAX_TRACE + sizeof(__u64) - room ? (void *)detail->words + offset
							      : NULL;
}

/* Makes the size cover the data of one field. */
static long trace_dynamic_step(__u32 number, struct trace_job *job)
{
	const struct abi_dynamic_field *field = &job->how->dynamic[number % ABI_MAX_DYNAMIC_FIELDS];
	__u32 *place = trace__at(job->detail, field->offset, sizeof(*place));
	const char **argument = trace__at(job->detail, field->argument, sizeof(*argument));
	char *room = trace__at(job->detail, *job->size, MAX_ARGUMENT);

	if (!place)
		return 1;
	if (job->how->system_call) {
		long length = field->argument && argument && room
				      ? bpf_probe_read_user_str(room, MAX_ARGUMENT, *argument)
				      : 0;

		*place = length > 0 ? length << 16 | *job->size : 0;
	}

	__u64 end = field->base + (*place & 0xffff) + (*place >> 16);
	if (end > *job->size && end <= ABI_MAX_TRACE)
		*job->size = end;
	return 0;
}

static __always_inline void trace__copy(const struct trace_job *job, const void *record)
{
	__u64 size = *job->size;

	barrier_var(size);
	if (size <= ABI_MAX_TRACE)
		bpf_probe_read_kernel(job->detail->words, size, record);
}

/* Returns the length of the record, in words. */
static __always_inline __u32 trace__read(struct abi_detail *detail, const struct hit *hit,
					 __u64 *size)
{
	struct trace_job job = { detail, hit->how, size };

	*size = hit->how->size;
	trace__copy(&job, hit->context);
	bpf_loop(hit->how->dynamic_fields, trace_dynamic_step, &job, 0);
	if (hit->how->dynamic_fields && !hit->how->system_call)
		trace__copy(&job, hit->context);

	__u64 *after = trace__at(detail, *size, sizeof(*after));
	if (after)
		*after = 0;
	/* For a program, the kernel puts a pointer there, over the fields that all records have. */
	detail->words[0] = 0;
	return (*size + sizeof(__u64) - 1) / sizeof(__u64);
}

static long detail_hash_step(__u32 word, struct abi_detail **job)
{
	struct abi_detail *detail = *job;

	detail->head.id = hash__add(detail->head.id, detail->words[word % TRACE_WORDS]);
	return 0;
}

static __always_inline void detail__take(struct abi_detail *detail, const struct hit *hit,
					 struct abi_seat *seat)
{
	struct abi_detail *job = detail;
	__u32 words = ABI_WORDS(struct abi_fields);

	if (hit->kind == HIT_TRACEPOINT)
		words = trace__read(detail, hit, &seat->trace_size);
	else
		fields__read((struct abi_fields *)detail->words, hit);
	detail->head = (struct abi_record){ .id = hash__add(~config.seed, hit->event),
					    .words = ABI_WORDS(*detail) + words,
					    .kind = ABI_DETAIL };
	bpf_loop(words, detail_hash_step, &job, 0);
}
