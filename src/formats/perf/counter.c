#include "formats/perf/counter.h"

#include <linux/perf_event.h>

void perf_counter__free(struct perf_counter *counter)
{
	copy_walker__free(&counter->stacks.walker);
	backlog__free(&counter->stacks.backlog);
	vec__free(&counter->events);
	table__free(&counter->readings);
	free(counter);
}

static enum cpu_mode mode_of(const struct perf_sample *sample)
{
	switch (sample->cpu_mode) {
	case PERF_RECORD_MISC_USER:
		return MODE_USER;
	case PERF_RECORD_MISC_GUEST_KERNEL:
		return MODE_GUEST_KERNEL;
	case PERF_RECORD_MISC_GUEST_USER:
		return MODE_GUEST_USER;
	default:
		return MODE_KERNEL;
	}
}

/* Rows that differ in what nobody asks about are left to merge. */
static detail_id detail_of(const struct perf_machine *machine, const struct perf_sample *sample)
{
	struct profile *profile = machine->header->profile;
	struct tracepoints *tracepoints = machine->header->tracepoints;
	enum sample_field fields = machine->options->wishes.fields & ~SAMPLE_BRANCHES;
	struct detail detail = { 0 };

	if (!fields || !(fields &= perf_attr__fields(sample->attr)))
		return DETAIL_NONE;
	if (fields & SAMPLE_TRANSACTION)
		detail.transaction = sample->transaction;
	if (fields & SAMPLE_WEIGHT)
		detail.weight = sample->weight;
	if (fields & SAMPLE_TRACE && tracepoints)
		detail.trace = profile__string(
			profile,
			tracepoints__describe(tracepoints, sample->attr->config, sample->raw));
	return table__intern(&profile->details, detail);
}

static slot_id perf_counter__slot(struct perf_counter *counter, const struct perf_sample *sample)
{
	const struct perf_machine *machine = counter->stacks.machine;
	u64 step = machine->options->wishes.time_step;

	if (!sample->time)
		return SLOT_ANY;
	counter->first = MIN(counter->first ?: sample->time, sample->time);
	counter->last = MAX(counter->last, sample->time);
	if (!step)
		return SLOT_ANY;
	/* No slot starts at zero, which is none. */
	return table__intern(&machine->header->profile->slots,
			     { .start = (sample->time - sample->time % step) ?: 1 });
}

/* A branch record does not say which side its addresses are on. */
static frame_id branch_end(struct perf_machine *machine, const struct perf_side *sides, u64 address)
{
	frame_id frame = perf_machine__frame(machine, &sides[0], address);

	return frame
		       ?: address && address >= machine->kernel.start &&
				  (machine->kernel.start || arch__is_kernel_address(address))
			  ? perf_machine__frame(machine, &sides[1], address)
			  : FRAME_UNKNOWN;
}

static void add_branches(struct perf_machine *machine, const struct perf_sample *sample,
			 struct row row, u64 order)
{
	const struct perf_side sides[] = {
		perf_machine__side(machine, PERF_RECORD_MISC_USER, sample->pid, order),
		perf_machine__side(machine, PERF_RECORD_MISC_KERNEL, sample->pid, order)
	};
	struct cursor in = sample->branches;
	struct perf_branch branch;

	while (perf_sample__next_branch(&in, &branch)) {
		frame_id from = branch_end(machine, sides, branch.from);

		profile__add_branch(machine->header->profile, row, from,
				    branch_end(machine, sides, branch.to), branch.flags, 1);
	}
}

static void perf_counter__add_row(struct perf_counter *counter, const struct perf_sample *sample,
				  struct row row, u64 order)
{
	struct perf_machine *machine = counter->stacks.machine;
	struct backlog *backlog = &counter->stacks.backlog;
	struct pile *pile = &backlog->filling;
	size_t first_frame = pile->frames.len;

	counter->overflowed |=
		__builtin_add_overflow(counter->periods, row.count.period, &counter->periods);
	vec__reserve(&pile->frames, 1);

	struct trail trail = perf_stacks__add(&counter->stacks, sample, order);
	vec__push(&pile->samples, { row, trail, pile->frames.len - first_frame });
	if (cursor__left(&sample->branches) && machine->options->wishes.branches &&
	    !perf_attr__has_branch_chain(sample->attr)) {
		backlog__wait(backlog);
		add_branches(machine, sample, row, order);
	}
	backlog__added(backlog);
}

void perf_counter__add(struct perf_counter *counter, const struct perf_sample *sample, u32 event,
		       u64 order)
{
	struct perf_machine *machine = counter->stacks.machine;
	struct cursor counts = sample->counts;
	struct perf_count count;

	perf_machine__advance(machine, order);

	struct row row = { .context = perf_tasks__context(&machine->tasks, sample, order),
			   .slot = perf_counter__slot(counter, sample),
			   .detail = detail_of(machine, sample),
			   .cpu = sample->cpu,
			   .event = counter->events.at[event],
			   .mode = mode_of(sample),
			   .count = { 1, sample->period } };

	if (!cursor__left(&counts) || !(sample->attr->read_format & PERF_FORMAT_ID)) {
		perf_counter__add_row(counter, sample, row, order);
		return;
	}

	/* It is a sample of each counter that it read, for as much as that has grown. */
	while (perf_sample__next_count(sample, &counts, &count)) {
		u32 member = perf_header__event(machine->header, count.id);
		struct perf_reading *reading = table__entry(
			&counter->readings,
			{ .id = count.id, .tid = sample->attr->inherit ? sample->tid : 0 });

		row.count.period = count.value - MIN(count.value, reading->value);
		reading->value = count.value;
		if (member == TABLE_NONE || counter->events.at[member] == TABLE_NONE ||
		    !row.count.period)
			continue;
		row.event = counter->events.at[member];
		perf_counter__add_row(counter, sample, row, order);
	}
}
