/*
 * With -X perf, Python calls each function through a trampoline of its own, so that the function
 * shows in a stack. On x86-64 these keep no frame pointer, and have no table. But an arena is only
 * copies of one, so its first bytes tell all its rules.
 */
#pragma once

#include "elf/rule_painter.h"

#define TRAMPOLINES_ARENA_SIZE (64 * KIB)
#define TRAMPOLINES_HEAD_SIZE 64

/* All zeroes for other code. */
struct trampolines {
	/* From one to the next; and what comes before the code proper, such as endbr64. */
	u8 stride, lead;
};

struct trampolines trampolines__recognise(const u8 head[TRAMPOLINES_HEAD_SIZE]);
/* Paints an arena that starts at zero. */
void trampolines__paint(struct trampolines trampolines, struct rule_painter *painter);
