/* An annotation as text, and as JSON. */
#pragma once

#include "ui/page.h"
#include "ui/text/pen.h"

struct annotation_layout {
	struct page_style style;
	/* The hottest lines are listed down to this share. */
	double limit;
	/* Leave out the comments at the top. */
	bool bare;
};

void annotation__print(struct pen pen, const struct annotation *annotation,
		       const struct annotation_layout *layout);
void annotation__print_json(FILE *out, const struct annotation *annotation);
