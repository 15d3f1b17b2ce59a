#include "capture/importer.h"

#include <errno.h>
#include <signal.h>

#include "base/clock.h"

/* In a stack record's `end`: its `memo` is its id in the profile. */
#define TRANSLATED 0x80

_Static_assert(WALK_MAX_FRAMES + ABI_MAX_KERNEL_FRAMES + 2 <= PROFILE_MAX_DEPTH, "stacks fit");

/* A stack in the making, from the root inwards. */
struct trail {
	stack_id stack;
	enum walk_end end;
};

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

static struct trail importer__root(struct importer *importer, enum walk_end end)
{
	if (end == WALK_COMPLETE)
		return (struct trail){ STACK_NONE, end };
	return (struct trail){ profile__stack(importer->profile, STACK_NONE, FRAME_INCOMPLETE),
			       end };
}

/* A user address, as it was at the time of a sample. */
struct user_place {
	const struct mapping *mapping;
	frame_id frame;
};

static struct user_place importer__place(struct importer *importer, const struct space *space,
					 u64 address, u64 time)
{
	const struct mapping *mapping = space__find(space, address, time);

	return (struct user_place){ mapping,
				    resolver__user_frame(&importer->resolver, mapping, address) };
}

static bool importer__doubts(struct importer *importer, struct user_place place,
			     enum code_doubt doubt)
{
	return resolver__doubts(&importer->resolver, place.mapping, place.frame) & doubt;
}

static bool stack__is_guess(const struct abi_stack *record, size_t depth)
{
	return depth < stack__depth(record) && record->callers[depth] & WALK_GUESSED;
}

/* Whether `callee` speaks against the step from it to the record's caller at `depth`, and why. */
static enum walk_end importer__judge_step(struct importer *importer, struct user_place callee,
					  const struct abi_stack *record, size_t depth,
					  const struct space *space, u64 time)
{
	const struct profile *profile = importer->profile;

	if (stack__is_guess(record, depth) && importer__doubts(importer, callee, DOUBT_NO_FRAME))
		return WALK_NO_FRAME_POINTER;
	if (depth >= stack__depth(record) ||
	    !is_thrower(profile__symbol_name(profile, profile->frames.at[callee.frame].symbol)))
		return WALK_GOES_ON;

	struct user_place caller =
		importer__place(importer, space, record->callers[depth] & ~WALK_GUESSED, time);
	return importer__doubts(importer, caller, DOUBT_NO_THROW) ? WALK_HARD_RULE : WALK_GOES_ON;
}

/*
 * In code without frame pointers, that register holds anything, and following it finds what only
 * looks like a frame. So a stack is cut at the first guess that the code speaks against.
 */
static struct trail importer__user_callers(struct importer *importer, struct abi_stack *record,
					   const struct space *space, u64 time)
{
	enum walk_end end = record->head.end & ~TRANSLATED;
	frame_id frames[WALK_MAX_FRAMES];
	size_t depth = 0;

	if (record->head.end & TRANSLATED)
		return (struct trail){ record->head.memo, end };

	while (depth < stack__depth(record)) {
		struct user_place place = importer__place(
			importer, space, record->callers[depth] & ~WALK_GUESSED, time);
		bool by_guess =
			stack__is_guess(record, depth) || stack__is_guess(record, depth + 1);

		if (!place.mapping ||
		    (by_guess && importer__doubts(importer, place, DOUBT_NO_CALL))) {
			end = place.mapping ? WALK_NO_FRAME_POINTER : WALK_NO_CODE;
			break;
		}
		frames[depth++] = place.frame;

		enum walk_end cut =
			importer__judge_step(importer, place, record, depth, space, time);
		if (cut != WALK_GOES_ON) {
			end = cut;
			break;
		}
	}

	struct trail trail = importer__root(importer, end);
	while (depth--)
		trail.stack = profile__stack(importer->profile, trail.stack, frames[depth]);
	record->head.memo = trail.stack;
	record->head.end = end | TRANSLATED;
	return trail;
}

static struct trail importer__user_trail(struct importer *importer, struct abi_stack *record,
					 const struct space *space, const struct abi_sample *sample)
{
	struct user_place leaf = importer__place(importer, space, sample->user_ip, sample->time);
	enum walk_end cut =
		record ? importer__judge_step(importer, leaf, record, 0, space, sample->time)
		       : WALK_UNREADABLE;
	struct trail trail = cut == WALK_GOES_ON
				     ? importer__user_callers(importer, record, space, sample->time)
				     : importer__root(importer, cut);

	trail.stack = profile__stack(importer->profile, trail.stack, leaf.frame);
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
		trail = importer__root(importer, kernel->head.end);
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

static void importer__count_end(struct importer *importer, struct trail trail, u64 samples,
				struct ledger *ledger)
{
	ledger->counts[LEDGER_RECORDED] += samples;
	ledger->counts[LEDGER_ENDS + trail.end] += samples;
	if (trail.end == WALK_COMPLETE)
		return;

	struct profile *profile = importer->profile;
	stack_id outermost = trail.stack;
	while (profile->stacks.at[profile->stacks.at[outermost].parent].frame != FRAME_INCOMPLETE)
		outermost = profile->stacks.at[outermost].parent;

	binary_id binary = profile->frames.at[profile->stacks.at[outermost].frame].binary;
	table__entry(&profile->cuts, { .event = importer->event,
				       .path = profile->binaries.at[binary].path,
				       .end = trail.end })
		->samples += samples;
}

static void importer__add_log(struct importer *importer, const struct cpu_log *log,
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
				.cpu = log->cpu,
				.event = importer->event,
				.mode = sample->kernel_ip ? MODE_KERNEL : MODE_USER,
				.count = { row->samples, row->period },
			});
		importer__count_end(importer, trail, row->samples, ledger);
	}
}

static bool process_is_gone(u32 pid)
{
	return kill(pid, 0) && errno == ESRCH;
}

static void importer__add_drain(struct importer *importer, struct batch *batch)
{
	struct profile *profile = importer->profile;

	vec__for_each(log, &importer->finished) {
		vec__push(&batch->logs, { log - importer->finished.at, *log });
		*log = (u64_vec){ 0 };
	}
	vec__for_each(log, &batch->logs)
		importer__add_log(importer, log, &batch->ledger);
	vec__for_each(change, &importer->changes)
		task_names__apply(&importer->tasks, change);
	changes__free(&importer->changes);

	ledger__add(&profile->events.at[importer->event].ledger, &batch->ledger);
	profile->start = profile->start ?: clock__to_wall(batch->start);
	profile->duration += batch->end - batch->start;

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
