/* A histogram as text, flat or as a hierarchy, with its call chains. */
#pragma once

#include "ui/columns.h"
#include "ui/text/pen.h"

struct table_style {
	struct column_choice columns;
	/* Put between cells in place of padding; or NULL. */
	const char *separator;
	/* No comment lines. */
	bool bare;
};

void table__print(struct pen pen, const struct hist *hist, const struct table_style *style);
/* Where and how a profile was taken, as comment lines. */
void table__print_facts(struct pen pen, const struct profile *profile);
