#pragma once

#include "base/base.h"

#define TOP_USUAL_KEYS "dso,symbol"

struct top_options {
	bool zero;
	/* How many rows a table has in text; zero for the usual number. */
	u64 entries;
};
