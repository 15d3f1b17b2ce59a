/* Finds the code of a profile's functions again, and annotates it. */
#pragma once

#include "profile/annotation.h"
#include "symbols/kernel_code.h"

/* What it points to must outlive the annotations. */
struct annotator {
	const struct finder *finder;
	struct kernel_files kernel;
	struct listing_options listing;
};

/* Of several builds that have the function, this takes the hottest that is still there. */
__must_check struct error *annotator__open(const struct annotator *annotator,
					   const struct leaves *leaves, symbol_id symbol,
					   struct annotation **result);

/*
 * Annotates where the code of `from` leads at `*address`, and gives the address there. A PLT stub
 * stands for its function, if only one of that name has samples and that is exported.
 */
__must_check struct error *annotator__follow(const struct annotator *annotator,
					     const struct leaves *leaves,
					     const struct annotation *from, u64 *address,
					     struct annotation **result);
