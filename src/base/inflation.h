/* How much a small file may stand for, by compression or by holes. */
#pragma once

#include "base/base.h"

/* Up to this size, anything goes. */
#define INFLATION_ALLOWANCE (64 * MIB)
/* Programs, debug files and recordings stay far below it. */
#define INFLATION_MAX_RATIO 256

static inline bool inflates_too_far(u64 stored, u64 unpacked, u64 max_ratio)
{
	return unpacked > INFLATION_ALLOWANCE && unpacked / max_ratio > stored;
}
