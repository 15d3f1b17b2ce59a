/* What the kernel has said, on its way from the thread that took it to the one that names it. */
#pragma once

#include <pthread.h>

#include "base/vec.h"
#include "capture/ring/copied_sample.h"
#include "capture/spills.h"
#include "profile/ledger.h"
#include "symbols/change.h"

enum ending {
	ENDING_NOT_YET,
	ENDING_DURATION,
	ENDING_SIGNAL,
	/* Ctrl-C at a terminal, which a command has had too. */
	ENDING_KEYBOARD,
	ENDING_COMMAND_EXITED,
	ENDING_TARGET_EXITED,
	ENDING_CANCELLED,
};

struct cpu_log {
	u32 cpu;
	u64_vec words;
};

typedef VEC(struct ledger) ledger_vec;
typedef VEC(struct abi_waited) waited_vec;

/* These own their texts and a reference to their objects. */
typedef VEC(struct change) change_vec;

struct batch {
	/* In time order, and up to the last of the samples at least. */
	change_vec changes;
	spill_vec spills;
	/* Without BPF, all samples come so; in time order. */
	copied_sample_vec copies;
	/* The memory that it holds. */
	size_t bytes;

	/* Spills cannot wait for a drain, so a batch may be none, and have nothing of the rest. */
	bool is_drain;
	VEC(struct cpu_log) logs;
	/* By event; but for what the logs say. */
	ledger_vec ledgers;
	/* The time off the CPU that is not in the logs. */
	waited_vec waited;
	/* No sample of a later batch is from before `end`. */
	u64 start, end;
	enum ending ending;
	struct batch *next;
};

void changes__free(change_vec *changes);
void batch__free(struct batch *batch);
DEFINE_OWNED(struct batch, batch__free)

/* Start with BATCH_QUEUE_EMPTY. */
struct batch_queue {
	pthread_mutex_t lock;
	pthread_cond_t filled;
	struct batch *first, *last;
	_Atomic size_t bytes;
};

#define BATCH_QUEUE_EMPTY                                                             \
	{                                                                             \
		.lock = PTHREAD_MUTEX_INITIALIZER, .filled = PTHREAD_COND_INITIALIZER \
	}

void batch_queue__put(struct batch_queue *queue, struct batch *batch);
/* The oldest batch, for the caller to free; or NULL if there is none by `deadline`. */
struct batch *batch_queue__take(struct batch_queue *queue, u64 deadline);
