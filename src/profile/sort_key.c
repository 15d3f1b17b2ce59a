#include "profile/sort_key.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "profile/sample_keys.h"
#include "profile/time_range.h"

/* In the value of `srcline`: there is no line, and the rest is a frame. */
#define NO_LINE (1ULL << 63)
#define NO_CONTAINER UINT64_MAX

static const struct context *site__context(const struct site *site)
{
	return &site->profile->contexts.at[site->row->context];
}

static const char *string_text(const struct profile *profile, u64 value,
			       struct key_buffer *buffer __unused_arg)
{
	return profile__text(profile, value);
}

static const char *task_text(const struct profile *profile, u32 id, string_id name,
			     struct key_buffer *buffer)
{
	snprintf(buffer->text, sizeof(buffer->text), "%d:%s", (int)id,
		 profile__text(profile, name));
	return buffer->text;
}

static u64 thread_value(const struct site *site)
{
	return site__context(site)->thread;
}

static const char *thread_text(const struct profile *profile, u64 value, struct key_buffer *buffer)
{
	const struct thread *thread = &profile->threads.at[value];

	return task_text(profile, thread->tid, thread->name, buffer);
}

static u64 process_value(const struct site *site)
{
	return site->profile->threads.at[thread_value(site)].process;
}

static const char *process_text(const struct profile *profile, u64 value, struct key_buffer *buffer)
{
	const struct process *process = &profile->processes.at[value];

	return task_text(profile, process->pid, process->name, buffer);
}

static u64 comm_value(const struct site *site)
{
	return site__context(site)->comm;
}

static u64 cmdline_value(const struct site *site)
{
	return site__context(site)->cmdline;
}

static u64 host_value(const struct site *site)
{
	return site__context(site)->host;
}

static u64 cgroup_value(const struct site *site)
{
	return site__context(site)->cgroup;
}

static const char *known_text(const struct profile *profile, u64 value,
			      struct key_buffer *buffer __unused_arg)
{
	return value == STRING_EMPTY ? UNKNOWN_NAME : profile__text(profile, value);
}

static u64 container_value(const struct site *site)
{
	return site__context(site)->cgroup ? site__context(site)->container ?: NO_CONTAINER
					   : STRING_EMPTY;
}

static const char *container_text(const struct profile *profile, u64 value,
				  struct key_buffer *buffer)
{
	return value == NO_CONTAINER ? "[none]" : known_text(profile, value, buffer);
}

static u64 dso_value(const struct site *site)
{
	return site->profile->binaries.at[site->profile->frames.at[site->frame].binary].name;
}

static u64 symbol_value(const struct site *site)
{
	return site->profile->frames.at[site->frame].symbol;
}

static const char *symbol_text(const struct profile *profile, u64 value,
			       struct key_buffer *buffer __unused_arg)
{
	return profile__symbol_name(profile, value);
}

static const char *symbol_mark(const struct profile *profile, u64 value)
{
	return profile__in_kernel(profile, value) ? "[k] " : "[.] ";
}

static u64 inlined_value(const struct site *site)
{
	return site->profile->frames.at[site->inner].symbol;
}

static u64 srcfile_value(const struct site *site)
{
	return site->profile->frames.at[site->inner].file_name;
}

static u64 srcline_value(const struct site *site)
{
	const struct frame *frame = &site->profile->frames.at[site->inner];

	if (frame->file)
		return (u64)frame->file_name << 32 | frame->line;
	return NO_LINE | site->frame;
}

/* Without a line, it is the place in the function. */
static const char *srcline_text(const struct profile *profile, u64 value, struct key_buffer *buffer)
{
	const int room = sizeof(buffer->text) - sizeof("+18446744073709551615");

	if (!(value & NO_LINE)) {
		snprintf(buffer->text, sizeof(buffer->text), "%.*s:%u", room,
			 profile__text(profile, value >> 32), (u32)value);
		return buffer->text;
	}

	const struct frame *frame = &profile->frames.at[(u32)value];
	const char *name = profile__symbol_name(profile, frame->symbol);
	if (frame->binary == BINARY_UNKNOWN || frame->inline_level)
		return name;
	snprintf(buffer->text, sizeof(buffer->text), "%.*s+%" PRIu64, room, name,
		 frame->offset - profile->symbols.at[frame->symbol].start);
	return buffer->text;
}

static u64 time_value(const struct site *site)
{
	struct slot slot = site->profile->slots.at[site->row->slot];
	/* A drain starts a little before or after it is due. */
	u64 time = slot.start + MIN(slot.length, site->time_quantum) / 2;

	time -= MIN(time, profile__time_origin(site->profile));
	return time - time % site->time_quantum;
}

static const char *time_text(const struct profile *profile __unused_arg, u64 value,
			     struct key_buffer *buffer)
{
	snprintf(buffer->text, sizeof(buffer->text), "%" PRIu64 ".%06" PRIu64, value / SECOND,
		 value % SECOND / MICROSECOND);
	return buffer->text;
}

static u64 parent_value(const struct site *site)
{
	return site->parent;
}

static const char *parent_text(const struct profile *profile, u64 value,
			       struct key_buffer *buffer __unused_arg)
{
	return value == STRING_EMPTY ? "[other]" : profile__text(profile, value);
}

static u64 cpu_value(const struct site *site)
{
	return site->row->cpu;
}

static const char *cpu_text(const struct profile *profile __unused_arg, u64 value,
			    struct key_buffer *buffer)
{
	snprintf(buffer->text, sizeof(buffer->text), "%.3d", (int)value);
	return buffer->text;
}

/* clang-format off */
const struct sort_key sort_keys[] = {
	{ "pid", "tid", "Pid:Command", thread_value, thread_text },
	{ "process", "tgid", "Process", process_value, process_text },
	{ "comm", NULL, "Command", comm_value, string_text },
	{ "cmdline", NULL, "Command Line", cmdline_value, string_text },
	{ "cgroup", NULL, "Cgroup", cgroup_value, known_text },
	{ "container", NULL, "Container", container_value, container_text },
	{ "host", NULL, "Host", host_value, known_text },
	{ "dso", NULL, "Shared Object", dso_value, string_text, KEY_OF_FRAME },
	{ "symbol", "sym", "Symbol", symbol_value, symbol_text, KEY_OF_FRAME, 0, symbol_mark },
	{ "inlined", NULL, "Inlined Function", inlined_value, symbol_text,
	  KEY_OF_FRAME | KEY_NEEDS_INLINES },
	{ "srcline", NULL, "Source:Line", srcline_value, srcline_text,
	  KEY_OF_FRAME | KEY_NEEDS_LINES },
	{ "srcfile", NULL, "Source File", srcfile_value, string_text,
	  KEY_OF_FRAME | KEY_NEEDS_LINES },
	{ "parent", NULL, "Parent symbol", parent_value, parent_text, KEY_NEEDS_PARENT },
	{ "cpu", NULL, "CPU", cpu_value, cpu_text, KEY_NUMERIC },
	{ "time", NULL, "Time", time_value, time_text, KEY_NUMERIC | KEY_NEEDS_TIME },
	{ "state", NULL, "State", state_value, state_text },
	{ "blocked_in", NULL, "Blocked In", blocked_in_value, string_text, KEY_NEEDS_STACKS },
	{ "trace", NULL, "Trace output", trace_value, string_text, 0, SAMPLE_TRACE },
	{ "transaction", NULL, "Transaction", transaction_value, transaction_text,
	  0, SAMPLE_TRANSACTION },
	{ "weight", "global_weight", "Weight", weight_value, number_text,
	  KEY_NUMERIC | KEY_SUMMED, SAMPLE_WEIGHT },
	{ "local_weight", NULL, "Local Weight", weight_value, number_text,
	  KEY_NUMERIC, SAMPLE_WEIGHT },
	{ "dso_from", NULL, "Source Shared Object", source_dso_value, string_text,
	  0, SAMPLE_BRANCHES },
	{ "dso_to", NULL, "Target Shared Object", dso_value, string_text,
	  KEY_OF_FRAME, SAMPLE_BRANCHES },
	{ "symbol_from", "sym_from", "Source Symbol", source_symbol_value, symbol_text,
	  0, SAMPLE_BRANCHES, symbol_mark },
	{ "symbol_to", "sym_to", "Target Symbol", symbol_value, symbol_text,
	  KEY_OF_FRAME, SAMPLE_BRANCHES, symbol_mark },
	{ "mispredict", NULL, "Branch Mispredicted", mispredict_value, mispredict_text,
	  0, SAMPLE_BRANCHES },
	{ "abort", NULL, "Transaction abort", abort_value, flag_text, 0, SAMPLE_BRANCHES },
	{ "in_tx", "intx", "Branch in transaction", in_transaction_value, flag_text,
	  0, SAMPLE_BRANCHES },
	{ 0 },
};
/* clang-format on */

_Static_assert(ARRAY_SIZE(sort_keys) <= SORT_MAX_KEYS, "an order has room for every key");
