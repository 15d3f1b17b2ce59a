#include "capture/batch.h"

#include "base/clock.h"
#include "symbols/object.h"

void changes__free(change_vec *changes)
{
	vec__for_each(change, changes) {
		free((char *)change->text);
		object__put(change->object);
	}
	vec__free(changes);
}

void batch__free(struct batch *batch)
{
	changes__free(&batch->changes);
	spills__free(&batch->spills);
	copied_samples__free(&batch->copies);
	vec__for_each(log, &batch->logs)
		vec__free(&log->words);
	vec__free(&batch->logs);
	vec__free(&batch->ledgers);
	vec__free(&batch->waited);
	free(batch);
}

void batch_queue__put(struct batch_queue *queue, struct batch *batch)
{
	queue->bytes += batch->bytes;
	pthread_mutex_lock(&queue->lock);
	*(queue->first ? &queue->last->next : &queue->first) = batch;
	queue->last = batch;
	pthread_mutex_unlock(&queue->lock);
	pthread_cond_signal(&queue->filled);
}

struct batch *batch_queue__take(struct batch_queue *queue, u64 deadline)
{
	const struct timespec until = clock__to_timespec(deadline);
	bool late = false;

	pthread_mutex_lock(&queue->lock);
	while (!queue->first && !late)
		late = pthread_cond_clockwait(&queue->filled, &queue->lock, CLOCK_MONOTONIC,
					      &until);

	struct batch *batch = queue->first;
	if (batch) {
		queue->first = batch->next;
		queue->bytes -= batch->bytes;
	}
	pthread_mutex_unlock(&queue->lock);
	return batch;
}
