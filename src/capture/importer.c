#include "capture/importer.h"

#include <errno.h>
#include <signal.h>

#include "base/clock.h"
#include "formats/user_stack.h"

/* In a stack record's `end`: its `memo` is its id in the profile. */
#define TRANSLATED 0x80

_Static_assert(WALK_MAX_FRAMES + ABI_MAX_KERNEL_FRAMES + 2 <= PROFILE_MAX_DEPTH, "stacks fit");

void importer__set_profile(struct importer *importer, struct profile *profile)
{
	resolver__free(&importer->resolver);
	task_names__free(&importer->tasks);
	importer->profile = importer->resolver.profile = importer->tasks.profile = profile;
	if (profile)
		importer->event = profile__event(profile, importer->event_name);
}

void importer__free(struct importer *importer)
{
	importer__set_profile(importer, NULL);
	spaces__free(&importer->spaces);
	kernel_names__free(importer->kernel);
	unwinder__free(importer->unwinder);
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

static void importer__push_kernel(struct importer *importer, struct trail *trail, u64 address,
				  u64 time)
{
	struct kernel_place place = kernel_names__find(importer->kernel, address, time);

	trail->stack = profile__stack(importer->profile, trail->stack,
				      resolver__kernel_frame(&importer->resolver, place));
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
		for (size_t i = stack__depth(kernel); i-- > 0;) {
			if (arch__is_kernel_address(kernel->callers[i]))
				importer__push_kernel(importer, &trail, kernel->callers[i] - 1,
						      sample->time);
		}
		importer__push_kernel(importer, &trail, sample->kernel_ip, sample->time);
	}
	return trail;
}

static void importer__add_log(struct importer *importer, const struct cpu_log *log, slot_id slot,
			      struct ledger *ledger)
{
	const struct abi_row *row;

	for (size_t at = ABI_LOG_START; at < log->words.len; at += row->head.words) {
		row = (const void *)&log->words.at[at];
		if (row->head.kind != ABI_ROW)
			continue;

		const struct abi_sample *sample = &row->sample;
		const struct space *space =
			spaces__find(&importer->spaces, sample->pid, sample->time);
		struct trail trail = importer__trail(importer, log->words.at, row, space);

		profile__add_row(
			importer->profile,
			(struct row){
				.stack = trail.stack,
				.context = task_names__context(&importer->tasks, sample,
							       space ? space->cmdline : NULL),
				.slot = slot,
				.cpu = log->cpu,
				.event = importer->event,
				.mode = sample->kernel_ip ? MODE_KERNEL : MODE_USER,
				.count = { row->samples, row->period },
			});
		trail__count(trail, importer->profile, importer->event, row->samples, ledger);
	}
}

static bool process_is_gone(u32 pid)
{
	return kill(pid, 0) && errno == ESRCH;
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
	vec__for_each(log, &batch->logs)
		importer__add_log(importer, log, slot, &batch->ledger);
	vec__for_each(change, &importer->changes)
		task_names__apply(&importer->tasks, change);
	changes__free(&importer->changes);

	ledger__add(&profile->events.at[importer->event].ledger, &batch->ledger);
	profile->start = profile->start ?: time.start;
	profile->duration += time.length;

	resolver__flush(&importer->resolver);
	spaces__prune(&importer->spaces, batch->end, process_is_gone);
	kernel_names__prune(importer->kernel, batch->end);
}

void importer__add(struct importer *importer, struct batch *batch)
{
	vec__for_each(change, &batch->changes) {
		spaces__apply(&importer->spaces, change);
		kernel_names__apply(importer->kernel, change);
		vec__push(&importer->changes, *change);
	}
	batch->changes.len = 0;

	vec__for_each(spill, &batch->spills) {
		u32 cpu = spill__sample(spill)->cpu;

		vec__extend_to(&importer->finished, cpu + (size_t)1);
		spill__finish(spill, importer->unwinder, &importer->spaces,
			      &importer->finished.at[cpu]);
	}
	if (batch->is_drain)
		importer__add_drain(importer, batch);
}
