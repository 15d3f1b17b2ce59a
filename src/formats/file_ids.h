/* For each id of one kind in a recording, the profile's. Those of lost chunks take no room. */
#pragma once

#include "base/table.h"

struct file_id_pair {
	KEY(u64 in_file;)
	u32 own;
};

/* All zeroes is an empty one. */
struct file_ids {
	u32_vec before_gap;
	TABLE(struct file_id_pair) after_gap;
	/* The least id that may yet be added. */
	u64 next;
};

static inline void file_ids__free(struct file_ids *ids)
{
	vec__free(&ids->before_gap);
	table__free(&ids->after_gap);
}

/* Keeps the room, which the next segment will need too. */
static inline void file_ids__clear(struct file_ids *ids)
{
	table__free(&ids->after_gap);
	ids->next = ids->before_gap.len = 0;
}

static inline void file_ids__add_after_gap(struct file_ids *ids, u64 in_file, u32 own)
{
	table__intern(&ids->after_gap, { .in_file = in_file, .own = own });
}

static __always_inline void file_ids__add(struct file_ids *ids, u64 in_file, u32 own)
{
	if (__builtin_expect(in_file == ids->before_gap.len, 1))
		vec__push(&ids->before_gap, own);
	else
		file_ids__add_after_gap(ids, in_file, own);
	ids->next = in_file + 1;
}

static inline u32 file_ids__find_after_gap(const struct file_ids *ids, u64 in_file, u32 otherwise)
{

	const struct file_id_pair *pair = table__find(&ids->after_gap, { .in_file = in_file });
	return pair ? pair->own : otherwise;
}

static __always_inline u32 file_ids__find(const struct file_ids *ids, u64 in_file, u32 otherwise)
{
	return __builtin_expect(in_file < ids->before_gap.len, 1)
		       ? ids->before_gap.at[in_file]
		       : file_ids__find_after_gap(ids, in_file, otherwise);
}
