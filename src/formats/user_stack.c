/*
 * In code without frame pointers, that register holds anything, and following it finds what only
 * looks like a frame. So a stack is cut at the first guess that the code speaks against.
 */
#include "formats/user_stack.h"

/* An address, as it was at the time of the sample. */
struct place {
	const struct mapping *mapping;
	frame_id frame;
};

struct trail trail__root(struct profile *profile, enum walk_end end)
{
	if (end == WALK_COMPLETE)
		return (struct trail){ STACK_NONE, end };
	return (struct trail){ profile__stack(profile, STACK_NONE, FRAME_INCOMPLETE), end };
}

void trail__count(struct trail trail, struct profile *profile, event_id event, u64 samples,
		  struct ledger *ledger)
{
	const struct stack *stacks = profile->stacks.at;
	stack_id outermost = trail.stack;

	ledger->counts[LEDGER_RECORDED] += samples;
	ledger->counts[trail.end ? LEDGER_ENDS + trail.end : LEDGER_UNCHECKED] += samples;
	if (!trail.end || trail.end == WALK_COMPLETE)
		return;
	while (stacks[stacks[outermost].parent].frame != FRAME_INCOMPLETE)
		outermost = stacks[outermost].parent;

	binary_id binary = profile->frames.at[stacks[outermost].frame].binary;
	table__entry(
		&profile->cuts,
		{ .event = event, .path = profile->binaries.at[binary].path, .end = trail.end })
		->samples += samples;
}

static struct place user_stack__place(const struct user_stack *stack, struct resolver *resolver,
				      u64 address)
{
	const struct mapping *mapping = space__find(stack->space, address, stack->time);

	return (struct place){ mapping,
			       resolver__user_frame(resolver, mapping, address, stack->time) };
}

static struct place user_stack__caller(const struct user_stack *stack, struct resolver *resolver,
				       size_t depth)
{
	return user_stack__place(stack, resolver, stack->callers[depth] & ~WALK_GUESSED);
}

static bool doubts(struct resolver *resolver, struct place place, enum code_doubt doubt)
{
	return resolver__doubts(resolver, place.mapping, place.frame) & doubt;
}

static bool user_stack__is_guess(const struct user_stack *stack, size_t depth)
{
	return depth < stack->depth && stack->callers[depth] & WALK_GUESSED;
}

/* Whether `callee` speaks against the step from it to the caller at `depth`, and why. */
static enum walk_end user_stack__judge_step(const struct user_stack *stack,
					    struct resolver *resolver, struct place callee,
					    size_t depth)
{
	const struct profile *profile = resolver->profile;

	if (user_stack__is_guess(stack, depth) && doubts(resolver, callee, DOUBT_NO_FRAME))
		return WALK_NO_FRAME_POINTER;
	if (depth >= stack->depth ||
	    !is_thrower(profile__symbol_name(profile, profile->frames.at[callee.frame].symbol)))
		return WALK_GOES_ON;
	return doubts(resolver, user_stack__caller(stack, resolver, depth), DOUBT_NO_THROW)
		       ? WALK_HARD_RULE
		       : WALK_GOES_ON;
}

static struct trail user_stack__callers(const struct user_stack *stack, struct resolver *resolver)
{
	enum walk_end cut = WALK_GOES_ON;
	frame_id frames[WALK_MAX_FRAMES];
	size_t depth = 0;

	while (depth < stack->depth && cut == WALK_GOES_ON) {
		struct place place = user_stack__caller(stack, resolver, depth);
		bool by_guess = user_stack__is_guess(stack, depth) ||
				user_stack__is_guess(stack, depth + 1);

		if (!place.mapping) {
			cut = WALK_NO_CODE;
		} else if (by_guess && doubts(resolver, place, DOUBT_NO_CALL)) {
			cut = WALK_NO_FRAME_POINTER;
		} else {
			frames[depth++] = place.frame;
			cut = user_stack__judge_step(stack, resolver, place, depth);
		}
	}

	struct trail trail = trail__root(resolver->profile, cut ?: stack->end);
	trail.stack = profile__stack_of(resolver->profile, trail.stack, frames, depth);
	return trail;
}

struct trail user_stack__trail(struct user_stack *stack, struct resolver *resolver)
{
	struct place leaf = user_stack__place(stack, resolver, stack->ip);
	enum walk_end cut = user_stack__judge_step(stack, resolver, leaf, 0);

	if (!cut && !stack->translated.end)
		stack->translated = user_stack__callers(stack, resolver);

	struct trail trail = cut ? trail__root(resolver->profile, cut) : stack->translated;
	trail.stack = profile__stack(resolver->profile, trail.stack, leaf.frame);
	return trail;
}
