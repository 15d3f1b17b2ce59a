#pragma once

#include "base/vec.h"

struct annotate_options {
	bool none;
};
