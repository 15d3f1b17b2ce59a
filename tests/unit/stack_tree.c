/* The tree of stacks, against a plain table of parents and frames. */
#include "../support/invent.h"
#include "../support/test.h"

#define MAX_FRAMES 12

struct step {
	KEY(stack_id parent; frame_id frame;)
};

static void assert_leads_to(const struct profile *profile, stack_id stack,
			    const struct stack_request *request)
{
	for (u32 i = 0; i < request->count; i++, stack = profile->stacks.at[stack].parent)
		assert_int_equal(profile->stacks.at[stack].frame, request->frames[i]);
	assert_int_equal(stack, request->stack);
}

static void add_batch(struct profile *profile, u64 *seed, u32 variety)
{
	struct stack_request asked[STACK_BATCH], answered[STACK_BATCH];
	frame_id frames[STACK_BATCH][MAX_FRAMES];
	u32 count = random_below(seed, STACK_BATCH + 1);

	for (u32 i = 0; i < count; i++) {
		asked[i] = (struct stack_request){ .frames = frames[i] };
		asked[i].stack =
			random_below(seed, 2) ? random_below(seed, profile->stacks.len) : 0;
		asked[i].count = random_below(seed, MAX_FRAMES + 1);
		array__for_each(frame, frames[i])
			*frame = random_below(seed, variety);
		answered[i] = asked[i];
	}
	profile__stacks_of(profile, answered, count);
	for (u32 i = 0; i < count; i++) {
		assert_leads_to(profile, answered[i].stack, &asked[i]);
		assert_int_equal(
			profile__stack_of(profile, asked[i].stack, frames[i], asked[i].count),
			answered[i].stack);
	}
}

TEST(each_stack_has_one_id_and_comes_after_its_parent)
{
	for (u64 round = 0; round < 40; round++) {
		PROFILE profile = profile__new();
		CLEANUP(table__free) TABLE(struct step) steps = { 0 };
		u64 seed = round;

		for (int i = 0; i < 50; i++)
			add_batch(profile, &seed, 1 + round % 5);
		for (stack_id id = STACK_NONE + 1; id < profile->stacks.len; id++) {
			struct stack stack = profile->stacks.at[id];

			assert_true(stack.parent < id);
			assert_int_equal(table__intern(&steps, { .parent = stack.parent,
								 .frame = stack.frame }),
					 id - 1);
		}
	}
}

RUN_TESTS(cmocka_unit_test(each_stack_has_one_id_and_comes_after_its_parent))
