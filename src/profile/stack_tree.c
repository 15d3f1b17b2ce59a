/*
 * Interning stacks. A new stack mostly brings a run of new frames, each the parent of the next.
 * Those are found by looking just after their parents, and only the first of a run is in the index.
 *
 * A big tree is far bigger than the cache, and each step down it waits for memory twice. So many
 * stacks may be walked in step, and wait together.
 */
#include "profile/profile.h"

static inline u32 fork_hash(const struct stack_request *request)
{
	u64 key = (u64)request->stack << 32 | request->frames[request->count - 1];

	return (key ^ key >> 29) * 0x9e3779b97f4a7c15 >> 32;
}

static inline bool is_next(const struct profile *profile, const struct stack_request *request,
			   stack_id id)
{
	return profile->stacks.at[id].parent == request->stack &&
	       profile->stacks.at[id].frame == request->frames[request->count - 1];
}

static inline void follow_run(const struct profile *profile, struct stack_request *request)
{
	while (request->count && request->stack + 1 < profile->stacks.len &&
	       is_next(profile, request, request->stack + 1)) {
		request->stack++;
		request->count--;
	}
}

static void add_run(struct profile *profile, struct stack_request *request)
{
	if (request->stack + 1 != profile->stacks.len)
		index__add(&profile->forks, fork_hash(request), profile->stacks.len);
	vec__reserve(&profile->stacks, request->count);
	while (request->count) {
		profile->stacks.at[profile->stacks.len] =
			(struct stack){ request->stack, request->frames[--request->count] };
		request->stack = profile->stacks.len++;
	}
}

/* Takes one frame or more. */
static inline void step(struct profile *profile, struct stack_request *request)
{
	u32 hash = fork_hash(request), probe = 0, id = request->stack + 1;

	/* The newest stack has no children yet. */
	if (id == profile->stacks.len) {
		id = TABLE_NONE;
	} else if (!is_next(profile, request, id)) {
		do
			id = index__next(&profile->forks, hash, &probe);
		while (id != TABLE_NONE && !is_next(profile, request, id));
	}
	if (id == TABLE_NONE) {
		add_run(profile, request);
		return;
	}
	request->stack = id;
	request->count--;
	follow_run(profile, request);
}

stack_id profile__stack_of(struct profile *profile, stack_id parent, const frame_id *frames,
			   size_t count)
{
	struct stack_request request = { parent, count, frames };

	while (request.count)
		step(profile, &request);
	return request.stack;
}

void profile__stacks_of(struct profile *profile, struct stack_request *requests, size_t count)
{
	struct stack_request *open[STACK_BATCH];
	size_t left = 0;

	for (size_t i = 0; i < count; i++) {
		open[left] = &requests[i];
		left += requests[i].count > 0;
	}
	while (left) {
		size_t round = left;

		for (size_t i = 0; i < round; i++) {
			u32 likely = index__next(&profile->forks, fork_hash(open[i]), &(u32){ 0 });

			if (likely != TABLE_NONE)
				__builtin_prefetch(&profile->stacks.at[likely]);
		}
		left = 0;
		for (size_t i = 0; i < round; i++) {
			step(profile, open[i]);
			if (open[i]->count) {
				index__prefetch(&profile->forks, fork_hash(open[i]));
				open[left++] = open[i];
			}
		}
	}
}
