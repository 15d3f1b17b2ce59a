#include "profile/row_batch.h"

void row_batch__flush(struct row_batch *batch, struct profile *profile)
{
	u32 hashes[STACK_BATCH], likely[STACK_BATCH];

	for (size_t i = 0; i < batch->len; i++) {
		hashes[i] = XXH3_64bits(&batch->at[i].key, sizeof(batch->at[i].key));
		index__prefetch(&profile->rows.index, hashes[i]);
	}
	for (size_t i = 0; i < batch->len; i++) {
		likely[i] = index__next(&profile->rows.index, hashes[i], &(u32){ 0 });
		if (likely[i] != TABLE_NONE) {
			__builtin_prefetch(&profile->rows.at[likely[i]]);
			__builtin_prefetch(&profile->rows.at[likely[i]].count.period);
		}
	}
	for (size_t i = 0; i < batch->len; i++) {
		const struct row *row = &batch->at[i];

		if (likely[i] != TABLE_NONE &&
		    !memcmp(&profile->rows.at[likely[i]].key, &row->key, sizeof(row->key)))
			count__add(&profile->rows.at[likely[i]].count, row->count);
		else
			profile__add_row(profile, *row);
	}
	batch->len = 0;
}
