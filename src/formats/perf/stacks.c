#include "formats/perf/stacks.h"

#include <linux/perf_event.h>

/* Leaves room for our own walk or the branches, the leaf, and the root of a stack that is cut. */
#define MAX_CHAIN (PROFILE_MAX_DEPTH - WALK_MAX_FRAMES - 2)

static u16 mode_of_context(u64 context)
{
	switch (context) {
	case PERF_CONTEXT_KERNEL:
		return PERF_RECORD_MISC_KERNEL;
	case PERF_CONTEXT_USER:
		return PERF_RECORD_MISC_USER;
	case PERF_CONTEXT_GUEST_KERNEL:
		return PERF_RECORD_MISC_GUEST_KERNEL;
	default:
		return PERF_RECORD_MISC_CPUMODE_UNKNOWN;
	}
}

static inline void perf_stacks__push(struct perf_stacks *stacks, const struct perf_side *side,
				     u64 address)
{
	vec__push(&stacks->backlog.filling.frames,
		  perf_machine__frame(stacks->machine, side, address));
}

/*
 * Adds the callers in a chain. On each side, the first address is where the thread was stopped, and
 * the others are return addresses. `user_limit` is how many to take of the user's.
 */
static void perf_stacks__add_chain(struct perf_stacks *stacks, const struct perf_sample *sample,
				   struct perf_side side, size_t user_limit)
{
	struct perf_machine *machine = stacks->machine;
	struct cursor in = sample->chain;
	size_t on_side = 0, taken = 0;

	vec__reserve(&stacks->backlog.filling.frames, cursor__left(&in) / sizeof(u64) + 1);

	frame_id *end = stacks->backlog.filling.frames.at + stacks->backlog.filling.frames.len;
	while (cursor__left(&in) && taken < MAX_CHAIN) {
		u64 address = cursor__u64(&in);

		if (address >= PERF_CONTEXT_MAX) {
			if (mode_of_context(address) != side.cpu_mode)
				side = perf_machine__side(machine, mode_of_context(address),
							  sample->pid, side.time);
			on_side = 0;
			continue;
		}

		/* We have the leaf already. A precise event's chain starts a little past it. */
		bool is_leaf = !taken++ && side.cpu_mode == sample->cpu_mode &&
			       (address == sample->ip || sample->attr->precision);
		if (!is_leaf && (on_side < user_limit || side.cpu_mode != PERF_RECORD_MISC_USER))
			*end++ = perf_machine__frame(machine, &side, address - (on_side > 0));
		on_side++;
	}
	stacks->backlog.filling.frames.len = end - stacks->backlog.filling.frames.at;
}

static void perf_stacks__add_branch_chain(struct perf_stacks *stacks,
					  const struct perf_sample *sample, u64 time)
{
	struct perf_side side =
		perf_machine__side(stacks->machine, PERF_RECORD_MISC_USER, sample->pid, time);
	struct cursor in = sample->branches;
	struct perf_branch call;

	for (size_t taken = 0; taken < WALK_MAX_FRAMES && perf_sample__next_branch(&in, &call);
	     taken++)
		perf_stacks__push(stacks, &side, call.from);
}

/* The kernel stops at its limit, which the markers of contexts do not count toward. */
static bool chain_is_cut(const struct perf_sample *sample)
{
	struct cursor in = sample->chain;
	size_t limit = MIN(sample->attr->max_stack, MAX_CHAIN), count = 0;

	if (cursor__left(&in) / sizeof(u64) < limit)
		return false;
	while (cursor__left(&in))
		count += cursor__u64(&in) < PERF_CONTEXT_MAX;
	return count == limit || count >= MAX_CHAIN;
}

struct trail perf_stacks__add(struct perf_stacks *stacks, const struct perf_sample *sample,
			      u64 time)
{
	struct perf_machine *machine = stacks->machine;

	struct perf_side side = perf_machine__side(machine, sample->cpu_mode, sample->pid, time);
	bool walked = stacks->can_walk && perf_sample__can_be_walked(sample);
	bool by_branches =
		perf_attr__has_branch_chain(sample->attr) && cursor__left(&sample->branches);

	bool cut = !by_branches && chain_is_cut(sample);

	if (!walked || cut || sample->cpu_mode != PERF_RECORD_MISC_USER)
		perf_stacks__push(stacks, &side, sample->ip);
	if (machine->options->wishes.stacks) {
		perf_stacks__add_chain(stacks, sample, side,
				       walked	     ? 0
				       : by_branches ? 1
						     : SIZE_MAX);
		if (by_branches && !walked)
			perf_stacks__add_branch_chain(stacks, sample, time);
	}

	if (cut) {
		vec__push(&stacks->backlog.filling.frames, FRAME_INCOMPLETE);
		return (struct trail){ STACK_NONE, WALK_KERNEL_CUT };
	}
	if (walked) {
		struct user_stack stack =
			copy_walker__walk(&stacks->walker, sample,
					  spaces__find(&machine->spaces, sample->pid, time), time);

		backlog__wait(&stacks->backlog);
		return user_stack__trail(&stack, &machine->resolver);
	}

	/* A kernel thread has no registers to walk from, and needs none. */
	bool whole = stacks->can_walk && sample->attr->sample_type & PERF_SAMPLE_STACK_USER &&
		     !sample->register_abi;
	return (struct trail){ STACK_NONE, whole ? WALK_COMPLETE : WALK_GOES_ON };
}
