/* Samples that the kernel could not finish. Their stack memory goes no further than this. */
#pragma once

#include "abi.h"
#include "base/vec.h"
#include "symbols/unwinder.h"

struct spill {
	/* A log that ends with a struct abi_spill. */
	u64_vec log;
	VEC(struct abi_page) pages;
};

typedef VEC(struct spill) spill_vec;

void spills__free(spill_vec *spills);
const struct abi_spill *spill__sample(const struct spill *spill);

/* Puts the messages of the ring together. All zeroes is an empty one. */
struct spill_assembler {
	/* By seat: the pages whose sample has yet to come. */
	spill_vec partial;
	spill_vec whole;
	/* Of those that are whole. */
	size_t bytes;
};

void spill_assembler__take(struct spill_assembler *assembler, const void *message, size_t size);
void spill_assembler__free(struct spill_assembler *assembler);

/*
 * Finishes the walk, and appends the sample to `log` as the kernel would have. Next time the
 * kernel has what it lacked.
 */
void spill__finish(struct spill *spill, struct unwinder *unwinder, const struct spaces *spaces,
		   u64_vec *log);
