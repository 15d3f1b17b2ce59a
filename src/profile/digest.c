#include "profile/digest.h"

/* `stack` holds the leaf's frame, until all are merged. */
static u32 *digest__merge(struct digest *digest)
{
	const struct profile *source = digest->source;
	u32 *merged_in = alloc__zeroed(source->rows.len + 1, sizeof(*merged_in));

	for (size_t i = 0; i < source->rows.len; i++) {
		profile__prefetch_leaf(source, i + PREFETCH_DISTANCE);
		merged_in[i] = source->stacks.at[source->rows.at[i].stack].frame;
	}
	for (size_t i = 0; i < source->rows.len; i++) {
		struct row row = source->rows.at[i];

		row.stack = merged_in[i];
		row.slot = SLOT_ANY;
		row.count = (struct count){ 0 };
		merged_in[i] = table__intern(&digest->profile.rows, row);
		count__add(&digest->profile.rows.at[merged_in[i]].count, source->rows.at[i].count);
	}
	return merged_in;
}

struct digest *digest__new(const struct profile *source)
{
	struct digest *digest = NEW(struct digest, .source = source, .profile = *source);
	struct profile *profile = &digest->profile;

	profile->rows = (typeof(profile->rows)){ 0 };
	vec__reserve(&profile->rows, 1);

	/* A counting sort, after which each start has moved on to its end. */
	OWNED(free) u32 *merged_in = digest__merge(digest);
	vec__extend_to(&digest->ends, profile->rows.len + 1);
	for (size_t i = 0; i < source->rows.len; i++)
		digest->ends.at[merged_in[i] + 1]++;
	for (size_t i = 0; i < profile->rows.len; i++)
		digest->ends.at[i + 1] += digest->ends.at[i];
	digest->originals = alloc__zeroed(source->rows.len + 1, sizeof(*digest->originals));
	for (size_t i = 0; i < source->rows.len; i++) {
		digest->originals[digest->ends.at[merged_in[i]]++] = i;
		profile->rows.at[merged_in[i]].stack = source->rows.at[i].stack;
	}
	return digest;
}

void digest__free(struct digest *digest)
{
	table__free(&digest->profile.rows);
	vec__free(&digest->ends);
	free(digest->originals);
	free(digest);
}

bool digest__serves(const struct view *view)
{
	struct view without_chains = *view;

	without_chains.chain_style = CHAINS_NONE;

	struct input_wishes wishes = view__wishes(&without_chains);
	return !wishes.stacks && !wishes.time_step;
}

struct entry digest__expand(const struct digest *digest, const struct entry *leaf)
{
	struct entry expanded = *leaf;

	expanded.members = (typeof(leaf->members)){ 0 };
	vec__for_each(member, &leaf->members) {
		struct member original = *member;

		for (u32 i = member->row ? digest->ends.at[member->row - 1] : 0;
		     i < digest->ends.at[member->row]; i++) {
			original.row = digest->originals[i];
			vec__push(&expanded.members, original);
		}
	}
	return expanded;
}
