#include "formats/perf/backlog.h"

#include "profile/row_batch.h"

/* Big enough that threads are few, and small enough to stay in a shared cache. */
#define PILE_SAMPLES (16 * KIB)
#define PILE_FRAMES (256 * KIB)

/* Leaves each sample's stack in its trail. Returns the frames after those of the batch. */
static const frame_id *add_rows(struct profile *profile, struct waiting_sample *samples,
				size_t count, const frame_id *frames)
{
	struct stack_request requests[STACK_BATCH];
	struct row_batch rows;

	for (size_t i = 0; i < count; frames += samples[i++].frames)
		requests[i] =
			(struct stack_request){ samples[i].trail.stack, samples[i].frames, frames };
	profile__stacks_of(profile, requests, count);
	for (size_t i = 0; i < count; i++) {
		rows.at[i] = samples[i].row;
		rows.at[i].stack = samples[i].trail.stack = requests[i].stack;
	}
	rows.len = count;
	row_batch__flush(&rows, profile);
	return frames;
}

static void *backlog__work(void *context)
{
	const struct backlog *backlog = context;
	struct profile *profile = backlog->profile;
	const struct pile pile = backlog->handed;
	const frame_id *frames = pile.frames.at;

	for (size_t i = 0; i < pile.samples.len; i += STACK_BATCH)
		frames = add_rows(profile, &pile.samples.at[i],
				  MIN(pile.samples.len - i, STACK_BATCH), frames);
	return NULL;
}

void backlog__wait(struct backlog *backlog)
{
	struct profile *profile = backlog->profile;

	if (backlog->running)
		pthread_join(backlog->thread, NULL);
	backlog->running = false;
	vec__for_each(sample, &backlog->handed.samples) {
		struct ledger *ledger = &profile->events.at[sample->row.event].ledger;

		ledger->counts[LEDGER_RUNS]++;
		trail__count(sample->trail, profile, sample->row.event, 1, ledger);
	}
	backlog->handed.samples.len = backlog->handed.frames.len = 0;
}

static void backlog__hand_over(struct backlog *backlog, bool to_thread)
{
	backlog__wait(backlog);

	struct pile empty = backlog->handed;
	backlog->handed = backlog->filling;
	backlog->filling = empty;
	backlog->running =
		to_thread && !pthread_create(&backlog->thread, NULL, backlog__work, backlog);
	if (!backlog->running)
		backlog__work(backlog);
}

void backlog__added(struct backlog *backlog)
{
	if (backlog->filling.samples.len == PILE_SAMPLES ||
	    backlog->filling.frames.len >= PILE_FRAMES)
		backlog__hand_over(backlog, true);
}

void backlog__flush(struct backlog *backlog)
{
	backlog__hand_over(backlog, false);
	backlog__wait(backlog);
}

void backlog__free(struct backlog *backlog)
{
	backlog__wait(backlog);
	vec__free(&backlog->filling.samples);
	vec__free(&backlog->filling.frames);
	vec__free(&backlog->handed.samples);
	vec__free(&backlog->handed.frames);
}
