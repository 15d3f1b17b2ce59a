#include "base/table.h"

static void index__place(struct index *index, struct index_slot slot)
{
	size_t at = slot.hash;

	while (index->slots[at & (index->size - 1)].taken)
		at++;
	index->slots[at & (index->size - 1)] = slot;
}

static void index__grow(struct index *index)
{
	struct index old = *index;

	index->size = MAX(old.size * 2, 16);
	/* A fresh page that is read before it is written would fault twice. */
	index->slots = alloc__resize(NULL, index->size, sizeof(*index->slots));
	memset(index->slots, 0, index->size * sizeof(*index->slots));
	for (size_t i = 0; i < old.size; i++) {
		if (old.slots[i].taken)
			index__place(index, old.slots[i]);
	}
	free(old.slots);
}

void index__add(struct index *index, u32 hash, u32 id)
{
	if (index->count++ >= index->size / 4 * 3)
		index__grow(index);
	index__place(index, (struct index_slot){ hash, id + 1 });
}

void index__rebuild(struct index *index, const void *entries, size_t count, size_t stride,
		    size_t key_size)
{
	free(index->slots);
	*index = (struct index){ 0 };
	for (size_t id = 0; id < count; id++)
		index__add(index, XXH3_64bits((const u8 *)entries + id * stride, key_size), id);
}

void table__free(void *table)
{
	TABLE(void) untyped;

	memcpy(&untyped, table, sizeof(untyped));
	free(untyped.at);
	free(untyped.index.slots);
	memset(table, 0, sizeof(untyped));
}
