#pragma once

#include "formats/annotator.h"
#include "ui/text/annotation_text.h"

struct annotate_options {
	const char *symbol;
	bool skip_missing;
	/* It has no servers, and its finder comes when the settings are settled. */
	struct annotator annotator;
	struct annotation_layout layout;
};
