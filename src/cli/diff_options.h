#pragma once

#include "base/vec.h"

struct diff_options {
	bool none;
};

void diff_options__free(struct diff_options *options);
