/*
 * Joining time off the CPU to its stacks. The kernel sums the time under the id of a row, which
 * may have come with an earlier drain, or be about to come with the next. See bpf/waits.h.
 */
#pragma once

#include "base/table.h"
#include "capture/batch.h"

struct wait_row {
	KEY(u64 id;)
	/* Its stacks and then itself, untranslated, as a log; empty until it has come. */
	u64_vec log;
	u32 cpu;
	/* Drains since the kernel last spoke of it. */
	u32 age;
	/* Not yet in a profile. */
	u64 asleep, runnable;
};

/* All zeroes is an empty one. */
struct waits {
	TABLE(struct wait_row) rows;
};

/*
 * Takes in a drain whose logs are all there, and adds logs to it: rows that have the time of the
 * waits, and no samples. The last event is theirs.
 */
void waits__join(struct waits *waits, struct batch *batch);
void waits__free(struct waits *waits);
