/*
 * Nearly all of a big recording's entries are stacks, mostly each the child of the one before. Such
 * runs are gathered, and looked for in the profile's tree a batch at a time.
 */
#include "formats/entries.h"

struct runs {
	struct entries *entries;
	/* The file's id for the first of the entries that wait, and how many do. */
	u64 first_id;
	size_t waiting;
	size_t len;
	struct stack_request requests[STACK_BATCH];
	/* Of each run's parent. */
	u32 depths[STACK_BATCH];
	/* A run is read from its root, and asked for from its leaf: so this fills from the end. */
	frame_id frames[PROFILE_MAX_DEPTH];
};

static void runs__define(struct runs *runs, stack_id stack, u32 depth)
{
	if (entries__define(runs->entries, CHUNK_STACKS, runs->first_id, stack))
		file_ids__add(&runs->entries->depths, runs->first_id, depth);
	runs->first_id++;
}

static void runs__flush(struct runs *runs)
{
	struct profile *profile = runs->entries->profile;
	stack_id path[PROFILE_MAX_DEPTH];
	u32 lengths[STACK_BATCH] = { 0 };

	for (size_t i = 0; i < runs->len; i++)
		lengths[i] = runs->requests[i].count;
	profile__stacks_of(profile, runs->requests, runs->len);
	for (size_t i = 0; i < runs->len; i++) {
		stack_id stack = runs->requests[i].stack;

		if (runs->depths[i] + lengths[i] > PROFILE_MAX_DEPTH)
			runs->entries->fault = "it has a stack of more than 4,096 frames";
		for (u32 at = lengths[i]; at--; stack = profile->stacks.at[stack].parent)
			path[at] = stack;
		for (u32 at = 0; at < lengths[i]; at++)
			runs__define(runs, path[at], runs->depths[i] + at + 1);
	}
	runs->len = runs->waiting = 0;
}

/* `parent` is the file's id. */
static void runs__begin(struct runs *runs, u64 parent)
{
	struct entries *entries = runs->entries;

	if (runs->len == STACK_BATCH || runs->waiting == ARRAY_SIZE(runs->frames) ||
	    parent >= runs->first_id)
		runs__flush(runs);

	u32 stack = parent ? file_ids__find(&entries->ids[CHUNK_STACKS], parent, TABLE_NONE) : 0;
	runs->depths[runs->len] = parent ? file_ids__find(&entries->depths, parent, 1) : 0;
	runs->requests[runs->len++] = (struct stack_request){
		stack != TABLE_NONE ? stack
				    : profile__stack(entries->profile, STACK_NONE, FRAME_INCOMPLETE)
	};
}

static void runs__add(struct runs *runs, u64 distance, u64 frame)
{
	u64 id = runs->first_id + runs->waiting;

	if (id == STACK_NONE) {
		runs__define(runs, STACK_NONE, 0);
		return;
	}
	if (distance != 1 || !runs->waiting || runs->waiting == ARRAY_SIZE(runs->frames))
		runs__begin(runs, id - distance);

	frame_id *slot = &runs->frames[ARRAY_SIZE(runs->frames) - ++runs->waiting];
	*slot = frame == FRAME_INCOMPLETE
			? FRAME_INCOMPLETE
			: file_ids__find(&runs->entries->ids[CHUNK_FRAMES], frame, FRAME_UNKNOWN);
	runs->requests[runs->len - 1].frames = slot;
	runs->requests[runs->len - 1].count++;
}

void entries__read_stacks(struct entries *entries, const struct chunk *chunk)
{
	struct cursor in = cursor__over(chunk->body.at, chunk->body.len);
	struct runs runs = { entries, chunk->first_id };

	while (cursor__left(&in) && !entries->fault) {
		u64 distance = cursor__uleb(&in), frame = chunk->fields > 1 ? cursor__uleb(&in) : 0;

		for (size_t unknown = 2; unknown < chunk->fields; unknown++)
			cursor__uleb(&in);
		if (in.overrun)
			entries->fault = ENTRIES_CUT_SHORT;
		else
			runs__add(&runs, distance, frame);
	}
	runs__flush(&runs);
}
