#include "capture/importer.h"

#include <errno.h>
#include <signal.h>

#include "base/clock.h"
#include "formats/user_stack.h"
#include "profile/off_cpu.h"

/* In the `end` of a stack or a detail: its `memo` is its id in the profile. */
#define TRANSLATED 0x80

_Static_assert(WALK_MAX_FRAMES + ABI_MAX_KERNEL_FRAMES + 2 <= PROFILE_MAX_DEPTH, "stacks fit");

void importer__set_profile(struct importer *importer, struct profile *profile)
{
	resolver__free(&importer->resolver);
	task_names__free(&importer->tasks);
	importer->profile = importer->resolver.profile = importer->tasks.profile = profile;
	vec__free(&importer->event_ids);
	for (size_t i = 0; profile && i < importer->events->len; i++) {
		const struct event_spec *event = &importer->events->at[i];

		vec__push(&importer->event_ids, profile__event(profile, event->name));
		profile->events.at[vec__last(&importer->event_ids)].fields = event->fields;
	}
}

void importer__free(struct importer *importer)
{
	importer__set_profile(importer, NULL);
	spaces__free(&importer->spaces);
	kernel_names__free(importer->kernel);
	unwinder__free(importer->unwinder);
	if (importer->ring)
		ring_log__free(importer->ring);
	free(importer->ring);
	cgroup_names__free(&importer->cgroups);
	waits__free(&importer->waits);
	tracepoints__free(importer->formats);
	vec__for_each(log, &importer->finished)
		vec__free(log);
	vec__free(&importer->finished);
	changes__free(&importer->changes);
}

static size_t stack__depth(const struct abi_stack *stack)
{
	return stack->head.words - ABI_WORDS(*stack);
}

/* Many rows share a record, so its callers are translated once. */
static struct trail importer__user_trail(struct importer *importer, struct abi_stack *record,
					 const struct space *space, const struct abi_sample *sample)
{
	struct user_stack stack = { space, sample->time, sample->user_ip, .end = WALK_UNREADABLE };

	if (!record)
		return user_stack__trail(&stack, &importer->resolver);
	stack.callers = (const u64 *)record->callers;
	stack.depth = stack__depth(record);
	stack.end = record->head.end & ~TRANSLATED;
	if (record->head.end & TRANSLATED)
		stack.translated = (struct trail){ record->head.memo, stack.end };

	struct trail trail = user_stack__trail(&stack, &importer->resolver);
	if (stack.translated.end) {
		record->head.memo = stack.translated.stack;
		record->head.end = stack.translated.end | TRANSLATED;
	}
	return trail;
}

static frame_id importer__kernel_frame(struct importer *importer, u64 address, u64 time)
{
	return resolver__kernel_frame(&importer->resolver,
				      kernel_names__find(importer->kernel, address, time));
}

static void importer__push_kernel(struct importer *importer, struct trail *trail, u64 address,
				  u64 time)
{
	trail->stack = profile__stack(importer->profile, trail->stack,
				      importer__kernel_frame(importer, address, time));
}

/* How many of a wait's innermost frames are only the way from the scheduler to our program. */
static size_t importer__hook_frames(struct importer *importer, const struct abi_stack *stack,
				    u64 time)
{
	for (size_t i = 0; i < MIN(stack__depth(stack), ABI_MAX_HOOK_FRAMES); i++) {
		const char *name =
			kernel_names__find(importer->kernel, stack->callers[i] - 1, time).function;

		if (name && !strcmp(name, "__schedule"))
			return i;
	}
	return 0;
}

static struct trail importer__trail(struct importer *importer, u64 *log, const struct abi_row *row,
				    const struct space *space)
{
	const struct abi_stack *kernel =
		row->kernel_stack ? (void *)(log + row->kernel_stack) : NULL;
	const struct abi_sample *sample = &row->sample;
	struct trail trail = { STACK_NONE, WALK_COMPLETE };

	if (kernel && kernel->head.end != WALK_COMPLETE) {
		/* The user side did not call the outermost frame that we have. */
		trail = trail__root(importer->profile, kernel->head.end);
	} else if (sample->user_ip) {
		trail = importer__user_trail(
			importer, row->user_stack ? (void *)(log + row->user_stack) : NULL, space,
			sample);
	}
	if (kernel) {
		size_t hook = row->wait ? importer__hook_frames(importer, kernel, sample->time) : 0;

		for (size_t i = stack__depth(kernel); i-- > hook;) {
			if (arch__is_kernel_address(kernel->callers[i]))
				importer__push_kernel(importer, &trail, kernel->callers[i] - 1,
						      sample->time);
		}
	}
	if (row->wait)
		trail.stack = profile__stack(
			importer->profile, trail.stack,
			profile__wait_frame(importer->profile, row->wait == ABI_RUNNABLE));
	else if (kernel)
		importer__push_kernel(importer, &trail, sample->kernel_ip, sample->time);
	/* A task in the middle of exec or exit has no place to show for a system call. */
	trail.stack = trail.stack ?: profile__stack(importer->profile, STACK_NONE, FRAME_UNKNOWN);
	return trail;
}

const char *importer__function(void *context, u64 *address)
{
	struct importer *importer = context;

	if (!arch__is_kernel_address(*address))
		return NULL;

	struct kernel_place place = kernel_names__find(importer->kernel, *address, clock__now());
	*address -= place.into;
	return place.function;
}

static detail_id importer__fields(struct importer *importer, const struct abi_fields *fields)
{
	return table__intern(&importer->profile->details,
			     { .transaction = fields->transaction, .weight = fields->weight });
}

static detail_id importer__detail(struct importer *importer, struct abi_detail *record, u32 number)
{
	const struct event_spec *event = &importer->events->at[number];
	struct profile *profile = importer->profile;

	if (!event__is_tracepoint(event))
		return importer__fields(importer, (const struct abi_fields *)record->words);
	if (!(record->head.end & TRANSLATED)) {
		size_t size = (record->head.words - ABI_WORDS(*record)) * sizeof(u64);
		const char *text =
			tracepoints__describe(importer->formats, event->attributes.config,
					      cursor__over(record->words, size));

		record->head.memo = table__intern(&profile->details,
						  { .trace = profile__string(profile, text) });
		record->head.end = TRANSLATED;
	}
	return record->head.memo;
}

static frame_id importer__frame(struct importer *importer, const struct space *space, u64 address,
				u64 time)
{
	if (arch__is_kernel_address(address))
		return importer__kernel_frame(importer, address, time);
	return resolver__user_frame(&importer->resolver, space__find(space, address, time), address,
				    time);
}

static void importer__add_branch(struct importer *importer, const struct abi_branch *branch,
				 const struct space *space, struct row row)
{
	const struct abi_branch_entry *entry = &branch->entry;
	u64 time = branch->row.sample.time;
	frame_id from = importer__frame(importer, space, entry->from, time);
	frame_id to = importer__frame(importer, space, entry->to, time);

	row.detail = importer__fields(importer, &branch->fields);
	profile__add_branch(
		importer->profile, row, from, to,
		(entry->flags & ABI_BRANCH_MISPREDICTED ? BRANCH_MISPREDICTED : 0) |
			(entry->flags & ABI_BRANCH_PREDICTED ? BRANCH_PREDICTED : 0) |
			(entry->flags & ABI_BRANCH_IN_TRANSACTION ? BRANCH_IN_TRANSACTION : 0) |
			(entry->flags & ABI_BRANCH_ABORT ? BRANCH_ABORT : 0),
		branch->row.samples);
}

static void importer__add_log(struct importer *importer, const struct cpu_log *log, slot_id slot,
			      struct ledger *ledgers)
{
	u64 *words = log->words.at;
	const struct abi_row *record;

	for (size_t at = ABI_LOG_START; at < log->words.len; at += record->head.words) {
		record = (const void *)&words[at];
		if (record->head.kind != ABI_ROW && record->head.kind != ABI_BRANCH)
			continue;

		const struct abi_sample *sample = &record->sample;
		const struct space *space =
			spaces__find(&importer->spaces, sample->pid, sample->time);
		struct row row = {
			.context = task_names__context(
				&importer->tasks, sample, space ? space->cmdline : NULL,
				cgroup_names__path(&importer->cgroups, sample->cgroup,
						   importer->profile)),
			.slot = slot,
			.cpu = log->cpu,
			.event = importer->event_ids.at[record->event],
			/* Which side of a guest it was, a program cannot see. */
			.mode = record->guest	    ? MODE_GUEST_KERNEL
				: sample->kernel_ip ? MODE_KERNEL
						    : MODE_USER,
			.count = { record->samples, record->period },
		};
		if (record->head.kind == ABI_BRANCH) {
			importer__add_branch(importer, (const struct abi_branch *)record, space,
					     row);
			continue;
		}

		struct trail trail = importer__trail(importer, words, record, space);
		row.stack = trail.stack;
		if (record->detail)
			row.detail = importer__detail(importer, (void *)&words[record->detail],
						      record->event);
		profile__add_row(importer->profile, row);
		if (record->samples)
			trail__count(trail, importer->profile, row.event, record->samples,
				     &ledgers[record->event]);
	}
}

/* We may be many drains behind, and those may still have its samples. */
static u64 process_gone_by(u32 pid)
{
	return kill(pid, 0) && errno == ESRCH ? clock__now() : 0;
}

static void importer__add_drain(struct importer *importer, struct batch *batch)
{
	struct profile *profile = importer->profile;
	struct slot time = { .start = clock__to_wall(batch->start),
			     .length = batch->end - batch->start };
	slot_id slot = importer->timed_rows ? table__intern(&profile->slots, time) : SLOT_ANY;

	vec__for_each(log, &importer->finished) {
		vec__push(&batch->logs, { log - importer->finished.at, *log });
		*log = (u64_vec){ 0 };
	}
	if (vec__last(importer->events).off_cpu)
		waits__join(&importer->waits, batch);
	vec__for_each(log, &batch->logs)
		importer__add_log(importer, log, slot, batch->ledgers.at);
	vec__for_each(change, &importer->changes)
		task_names__apply(&importer->tasks, change);
	changes__free(&importer->changes);

	for (size_t i = 0; i < batch->ledgers.len; i++)
		ledger__add(&profile->events.at[importer->event_ids.at[i]].ledger,
			    &batch->ledgers.at[i]);
	profile->start = profile->start ?: time.start;
	profile->duration += time.length;

	resolver__flush(&importer->resolver);
	spaces__prune(&importer->spaces, batch->end, process_gone_by);
	kernel_names__prune(importer->kernel, batch->end);
	cgroup_names__prune(&importer->cgroups, batch->start);
	if (importer->ring)
		ring_tasks__end_drain(&importer->ring->tasks);
}

static u64_vec *importer__finished(struct importer *importer, u32 cpu)
{
	vec__extend_to(&importer->finished, cpu + (size_t)1);
	return &importer->finished.at[cpu];
}

/* Applies a batch's changes from `*next` on, up to a time. */
static void importer__apply(struct importer *importer, const change_vec *changes, size_t *next,
			    u64 until)
{
	for (; *next < changes->len && changes->at[*next].time <= until; ++*next) {
		const struct change *change = &changes->at[*next];

		spaces__apply(&importer->spaces, change);
		kernel_names__apply(importer->kernel, change);
		cgroup_names__apply(&importer->cgroups, change);
		if (importer->ring)
			ring_tasks__apply(&importer->ring->tasks, change);
		vec__push(&importer->changes, *change);
	}
}

void importer__add(struct importer *importer, struct batch *batch)
{
	size_t next = 0;

	vec__for_each(copy, &batch->copies) {
		importer__apply(importer, &batch->changes, &next, copy->sample.time);
		ring_log__add(importer->ring, copy, importer__finished(importer, copy->sample.cpu));
	}
	importer__apply(importer, &batch->changes, &next, UINT64_MAX);
	batch->changes.len = 0;

	vec__for_each(spill, &batch->spills)
		spill__finish(spill, importer->unwinder, &importer->spaces,
			      importer__finished(importer, spill__sample(spill)->cpu));
	if (batch->is_drain)
		importer__add_drain(importer, batch);
}
