/* A histogram as text, flat or as a hierarchy, with its call chains. */
#pragma once

#include "ui/text/grid.h"

/* A grid that has a histogram's cells. It points to itself, and so must stay put. */
struct hist_table {
	const struct hist *hist;
	column_vec columns;
	struct grid grid;
};

/* The grid has yet to get its pen, and to be laid out. */
void hist_table__init(struct hist_table *table, const struct hist *hist,
		      struct column_choice columns);
void hist_table__free(struct hist_table *table);

struct table_style {
	struct column_choice columns;
	/* Put between cells in place of padding; or NULL. */
	const char *separator;
	/* No comment lines. */
	bool bare;
};

void hist_table__print(struct pen pen, const struct hist *hist, const struct table_style *style);
/* Where and how a profile was taken, as comment lines. */
void hist_table__print_facts(struct pen pen, const struct profile *profile);
