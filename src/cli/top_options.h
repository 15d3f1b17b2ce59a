#pragma once

#include "base/vec.h"

struct top_options {
	bool none;
};
