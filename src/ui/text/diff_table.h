/* A diff as text. */
#pragma once

#include "profile/diff.h"
#include "ui/text/hist_table.h"

struct diff_columns {
	bool samples, period, formula, displacement;
};

/* Of `style`, the separator and `bare` apply. */
void diff_table__print(struct pen pen, const struct diff *diff, struct diff_columns columns,
		       const struct table_style *style);
