/*
 * The hash table: a vector of entries and an index over it. An entry's position is its id, so ids
 * are dense and stand in the order of arrival. All zeroes is an empty table, and the vec__ macros
 * read one.
 *
 *	struct point { KEY(u32 x; u32 y;) u64 visits; };
 *	TABLE(struct point) points = { 0 };
 *	table__entry(&points, { .x = 1, .y = 2 })->visits++;
 */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/vec.h"

#define TABLE_NONE UINT32_MAX

/* The leading members that identify an entry. They are compared as bytes: leave no padding. */
#define KEY(...)                    \
	union {                     \
		struct {            \
			__VA_ARGS__ \
		};                  \
		struct {            \
			__VA_ARGS__ \
		} key;              \
	};

struct index_slot {
	u32 hash;
	/* The id plus one; zero in a free slot. */
	u32 taken;
};

struct index {
	struct index_slot *slots;
	size_t size, count;
};

#define TABLE(type)                 \
	struct {                    \
		type *at;           \
		size_t len, cap;    \
		struct index index; \
	}

/* Files `id` under `hash`. */
void index__add(struct index *index, u32 hash, u32 id);

static inline void index__prefetch(const struct index *index, u32 hash)
{
	if (index->size)
		__builtin_prefetch(&index->slots[hash & (index->size - 1)]);
}

/* The next id filed under `hash`, or TABLE_NONE. `*probe` starts at zero. */
static __always_inline u32 index__next(const struct index *index, u32 hash, u32 *probe)
{
	while (index->size) {
		struct index_slot slot = index->slots[(hash + (*probe)++) & (index->size - 1)];

		if (!slot.taken || slot.hash == hash)
			return slot.taken - 1;
	}
	return TABLE_NONE;
}

static __always_inline u32 index__find(const struct index *index, const void *entries,
				       size_t stride, const void *key, size_t key_size, u32 *hash)
{
	u32 probe = 0, id;

	*hash = XXH3_64bits(key, key_size);
	do
		id = index__next(index, *hash, &probe);
	while (id != TABLE_NONE && memcmp((const u8 *)entries + id * stride, key, key_size));
	return id;
}

#define table__lookup_(table, entry, hash)                                                      \
	index__find(&(table)->index, (table)->at, sizeof(entry), &(entry), sizeof((entry).key), \
		    hash)

/* The entry with the key of the given one, or NULL. */
#define table__find(table, ...)                                          \
	({                                                               \
		typeof(*(table)->at) wanted_ = __VA_ARGS__;              \
		u32 hash_, id_ = table__lookup_(table, wanted_, &hash_); \
		id_ == TABLE_NONE ? NULL : &(table)->at[id_];            \
	})

/* The id of the entry with the key of the given one, which is added if there is none. */
#define table__intern(table, ...)                                        \
	({                                                               \
		typeof(*(table)->at) wanted_ = __VA_ARGS__;              \
		u32 hash_, id_ = table__lookup_(table, wanted_, &hash_); \
		if (id_ == TABLE_NONE) {                                 \
			id_ = (table)->len;                              \
			index__add(&(table)->index, hash_, id_);         \
			vec__push(table, wanted_);                       \
		}                                                        \
		id_;                                                     \
	})

/* Like table__intern, but gives the entry, which stays put until the next one is added. */
#define table__entry(table, ...)                                   \
	({                                                         \
		u32 interned_ = table__intern(table, __VA_ARGS__); \
		&(table)->at[interned_];                           \
	})

/* Like vec__retain. Ids change. */
#define table__retain(item, table, condition)                                           \
	do {                                                                            \
		size_t before_ = (table)->len;                                          \
		vec__retain(item, table, condition);                                    \
		if ((table)->len < before_)                                             \
			index__rebuild(&(table)->index, (table)->at, (table)->len,      \
				       sizeof(*(table)->at), sizeof((table)->at->key)); \
	} while (0)

void index__rebuild(struct index *index, const void *entries, size_t count, size_t stride,
		    size_t key_size);

/* Frees any table and leaves it empty. Fit for CLEANUP. */
void table__free(void *table);
