/* What the options of `diff` say. */
#pragma once

#include "ui/text/diff_table.h"

#define DIFF_SORT_DEFAULT "dso,symbol"

struct diff_options {
	/* The runs of the two sides, if they were named so. */
	path_vec old, new;
	/* What --time said, if it has a part for each file. */
	const char *times;
	struct diff_choice choice;
	bool order_given;
	struct diff_columns columns;
	/* Whether growth beyond `limit`, in percent of the old total, is a failure. */
	bool gate;
	double limit;
};

void diff_options__free(struct diff_options *options);
