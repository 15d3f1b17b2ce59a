/* Where the sources of unwind rules put them. */
#pragma once

#include "base/base.h"
#include "walk_rule.h"

/* Only the link-time addresses from `start` to `end` are wanted. Later paint covers earlier. */
struct rule_painter {
	u64 start, end;
	void (*paint)(struct rule_painter *painter, u64 start, u64 end, struct walk_rule rule);
};

static inline void rule_painter__paint(struct rule_painter *painter, u64 start, u64 end,
				       struct walk_rule rule)
{
	start = MAX(start, painter->start);
	end = MIN(end, painter->end);
	if (start < end)
		painter->paint(painter, start, end, rule);
}
