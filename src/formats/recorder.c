#include "formats/recorder.h"

#include "base/varint.h"
#include "formats/chunk.h"

/* A chunk is closed once it is this big, which bounds what one bad byte can cost. */
#define FULL_CHUNK (256 * KIB)

struct recorder {
	FILE *out;
	struct chunk chunk;
	/* How many entries of each kind of dictionary are in the file. */
	size_t written[CHUNK_KINDS];
	/* What the file says so far of the things that change. */
	VEC(string_id) process_names, thread_names;
	VEC(struct count) counts;
	VEC(struct ledger) ledgers;
	u64_vec cuts;
	u64 duration;
};

struct recorder *recorder__new(FILE *out)
{
	chunk__write_header(out);
	return NEW(struct recorder, .out = out);
}

void recorder__counts_forgotten(struct recorder *recorder)
{
	vec__free(&recorder->counts);
	vec__free(&recorder->ledgers);
	vec__free(&recorder->cuts);
	recorder->duration = 0;
}

void recorder__frames_renamed(struct recorder *recorder)
{
	recorder->written[CHUNK_FRAME_NAMES] = 0;
}

void recorder__new_segment(struct recorder *recorder)
{
	recorder__counts_forgotten(recorder);
	vec__free(&recorder->process_names);
	vec__free(&recorder->thread_names);
	memset(recorder->written, 0, sizeof(recorder->written));
	recorder->chunk.segment++;
}

void recorder__free(struct recorder *recorder)
{
	if (!recorder)
		return;
	recorder__new_segment(recorder);
	vec__free(&recorder->chunk.body);
	free(recorder);
}

static void recorder__flush(struct recorder *recorder)
{
	if (!recorder->chunk.body.len)
		return;
	chunk__write(recorder->out, &recorder->chunk);
	recorder->chunk.body.len = 0;
	recorder->chunk.sequence++;
}

/* Returns the body that the next entry of that kind goes to. */
static byte_vec *recorder__entry(struct recorder *recorder, enum chunk_kind kind, size_t fields)
{
	struct chunk *chunk = &recorder->chunk;

	if (chunk->kind != kind || chunk->body.len >= FULL_CHUNK)
		recorder__flush(recorder);
	if (!chunk->body.len) {
		chunk->kind = kind;
		chunk->fields = fields;
		chunk->first_id = recorder->written[kind];
	}
	recorder->written[kind]++;
	return &chunk->body;
}

static void put_fields(struct recorder *recorder, enum chunk_kind kind, const u64 *fields,
		       size_t count)
{
	byte_vec *body = recorder__entry(recorder, kind, count);

	for (size_t i = 0; i < count; i++)
		varint__append(body, fields[i]);
}

#define PUT(recorder, kind, ...)                                 \
	put_fields(recorder, kind, (const u64[]){ __VA_ARGS__ }, \
		   ARRAY_SIZE(((const u64[]){ __VA_ARGS__ })))

/* Writes the entries of `table` that are new. The fields see each as `item`. */
#define PUT_NEW(recorder, kind, item, table, ...)                                     \
	while ((recorder)->written[kind] < (table)->len) {                            \
		typeof(*(table)->at) *item = &(table)->at[(recorder)->written[kind]]; \
		PUT(recorder, kind, __VA_ARGS__);                                     \
	}

static void put_code(struct recorder *recorder, const struct profile *profile)
{
	while (recorder->written[CHUNK_STRINGS] < profile->strings.texts.len) {
		const char *text = profile__text(profile, recorder->written[CHUNK_STRINGS]);
		byte_vec *body = recorder__entry(recorder, CHUNK_STRINGS, 0);

		vec__append(body, text, strnlen(text, CHUNK_MAX_SIZE - FULL_CHUNK - 1));
		vec__push(body, '\0');
	}
	/* These come early, and tell a reader that it can do without the stacks. */
	PUT_NEW(recorder, CHUNK_EVENTS, event, &profile->events, event->name, event->fields, true);
	PUT_NEW(recorder, CHUNK_BINARIES, binary, &profile->binaries, binary->path,
		binary->build_id, binary->stamp, binary->problem, binary->kernel, binary->shift,
		binary->has_dwarf);
	PUT_NEW(recorder, CHUNK_SYMBOLS, symbol, &profile->symbols, symbol->binary, symbol->name,
		symbol->start, symbol->nameless);
	PUT_NEW(recorder, CHUNK_FRAMES, frame, &profile->frames, frame->binary, frame->offset,
		frame->inline_level);
	PUT_NEW(recorder, CHUNK_FRAME_NAMES, frame, &profile->frames, frame->symbol, frame->file,
		frame->line);
	/* The parent is mostly the entry just before, so the distance to it packs well. */
	PUT_NEW(recorder, CHUNK_STACKS, stack, &profile->stacks,
		(u32)(stack - profile->stacks.at - stack->parent), stack->frame);
}

#define PUT_NAMES(recorder, names, table, is_thread)                                     \
	do {                                                                             \
		vec__extend_to(names, (table)->len);                                     \
		for (size_t id = 0; id < (table)->len; id++) {                           \
			if ((names)->at[id] == (table)->at[id].name)                     \
				continue;                                                \
			(names)->at[id] = (table)->at[id].name;                          \
			PUT(recorder, CHUNK_TASK_NAMES, is_thread, id, (names)->at[id]); \
		}                                                                        \
	} while (0)

static void put_tasks(struct recorder *recorder, const struct profile *profile)
{
	PUT_NEW(recorder, CHUNK_PROCESSES, process, &profile->processes, process->pid,
		process->start);
	PUT_NEW(recorder, CHUNK_THREADS, thread, &profile->threads, thread->process, thread->tid,
		thread->start);
	PUT_NAMES(recorder, &recorder->process_names, &profile->processes, false);
	PUT_NAMES(recorder, &recorder->thread_names, &profile->threads, true);
	PUT_NEW(recorder, CHUNK_CONTEXTS, context, &profile->contexts, context->thread,
		context->comm, context->cmdline, context->cgroup, context->host);
}

/* The ledger goes first: if the file ends before the rows, it tells how many are missing. */
static void put_counts(struct recorder *recorder, const struct profile *profile)
{
	PUT_NEW(recorder, CHUNK_FACTS, fact, &profile->facts, fact->name, fact->value);
	PUT_NEW(recorder, CHUNK_SLOTS, slot, &profile->slots, slot->start, slot->length);
	PUT_NEW(recorder, CHUNK_DETAILS, detail, &profile->details, detail->transaction,
		detail->weight, detail->trace, detail->from, detail->branch);

	vec__extend_to(&recorder->ledgers, profile->events.len);
	for (size_t id = 0; id < profile->events.len; id++) {
		const struct ledger *now = &profile->events.at[id].ledger;
		struct ledger *before = &recorder->ledgers.at[id];

		for (size_t i = 0; i < LEDGER_COUNTERS; i++) {
			if (now->counts[i] != before->counts[i])
				PUT(recorder, CHUNK_LEDGER, id, i,
				    now->counts[i] - before->counts[i]);
		}
		*before = *now;
	}

	vec__extend_to(&recorder->counts, profile->rows.len);
	for (size_t id = 0; id < profile->rows.len; id++) {
		const struct row *row = &profile->rows.at[id];
		struct count *before = &recorder->counts.at[id];

		if (row->count.samples != before->samples || row->count.period != before->period)
			PUT(recorder, CHUNK_ROWS, row->event, row->context, row->stack, row->cpu,
			    row->mode, row->count.samples - before->samples,
			    row->count.period - before->period, row->slot, row->detail,
			    profile->stacks.at[row->stack].frame);
		*before = row->count;
	}
}

static void put_cuts(struct recorder *recorder, const struct profile *profile)
{
	vec__extend_to(&recorder->cuts, profile->cuts.len);
	for (size_t id = 0; id < profile->cuts.len; id++) {
		const struct cut *cut = &profile->cuts.at[id];

		if (cut->samples != recorder->cuts.at[id])
			PUT(recorder, CHUNK_CUTS, cut->event, cut->path, cut->end,
			    cut->samples - recorder->cuts.at[id]);
		recorder->cuts.at[id] = cut->samples;
	}
}

void recorder__append(struct recorder *recorder, const struct profile *profile)
{
	put_code(recorder, profile);
	put_tasks(recorder, profile);
	put_counts(recorder, profile);
	put_cuts(recorder, profile);
	if (profile->duration != recorder->duration)
		PUT(recorder, CHUNK_DRAIN, profile->start + recorder->duration,
		    profile->duration - recorder->duration, profile->whole_run);
	recorder->duration = profile->duration;
	recorder__flush(recorder);
}

void recorder__end(struct recorder *recorder)
{
	PUT(recorder, CHUNK_END, 0);
	recorder__flush(recorder);
}
