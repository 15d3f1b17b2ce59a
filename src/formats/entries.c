/*
 * Every entry is interned anew, so that segments and files merge, and the file's ids are mapped to
 * the profile's. An id that no surviving chunk defines maps to "unknown".
 */
#include "formats/entries.h"

#include <inttypes.h>

#define MAX_FIELDS 9

static u32 lookup_or(const struct entries *entries, enum chunk_kind kind, u64 id, u32 otherwise)
{
	return file_ids__find(&entries->ids[kind], id, otherwise);
}

static u32 lookup(const struct entries *entries, enum chunk_kind kind, u64 id)
{
	return lookup_or(entries, kind, id, 0);
}

static string_id lookup_name(const struct entries *entries, u64 id)
{
	return lookup_or(entries, CHUNK_STRINGS, id,
			 entries->profile->binaries.at[BINARY_UNKNOWN].name);
}

/* Events whose names are lost stay apart, since their periods do not add. */
static event_id entries__event(struct entries *entries, u64 id, u64 name_id)
{
	string_id name = lookup_or(entries, CHUNK_STRINGS, name_id, TABLE_NONE);

	if (name == TABLE_NONE) {
		OWNED(free) char *text = alloc__format("[unknown event %" PRIu64 "]", id + 1);

		name = profile__string(entries->profile, text);
	}

	event_id event = table__intern(&entries->profile->events, { .name = name });

	if (event >= PROFILE_MAX_EVENTS)
		entries->fault = "it has more than 1,024 events";
	vec__extend_to(&entries->tallies, event + (size_t)1);
	return event;
}

static event_id lookup_event(struct entries *entries, u64 id)
{
	u32 event = lookup_or(entries, CHUNK_EVENTS, id, TABLE_NONE);

	return event != TABLE_NONE ? event : entries__event(entries, id, UINT64_MAX);
}

/* Each takes the file's id for an entry and its fields, and returns the profile's id, if any. */

static u32 read_binary(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	return profile__binary(
		entries->profile,
		(struct binary){ .path = lookup_name(entries, field[0]),
				 .build_id = lookup(entries, CHUNK_STRINGS, field[1]),
				 .stamp = field[2],
				 .problem = lookup(entries, CHUNK_STRINGS, field[3]),
				 .kernel = field[4],
				 .shift = field[5],
				 .has_dwarf = field[6] });
}

static u32 read_symbol(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	return profile__symbol(entries->profile, lookup(entries, CHUNK_BINARIES, field[0]),
			       lookup_name(entries, field[1]), field[2], field[3]);
}

static u32 read_frame(struct entries *entries, u32 id, const u64 *field)
{
	binary_id binary = lookup(entries, CHUNK_BINARIES, field[0]);

	if (id == FRAME_INCOMPLETE)
		return FRAME_INCOMPLETE;
	if (binary == BINARY_UNKNOWN)
		return FRAME_UNKNOWN;
	if (field[2])
		return profile__inlined_frame(entries->profile, binary, field[1], field[2]);
	return profile__frame(entries->profile, binary, field[1]);
}

static u32 read_frame_name(struct entries *entries, u32 id, const u64 *field)
{
	frame_id frame = lookup(entries, CHUNK_FRAMES, id);
	symbol_id symbol = lookup(entries, CHUNK_SYMBOLS, field[0]);

	if (frame <= FRAME_INCOMPLETE || symbol <= SYMBOL_INCOMPLETE)
		return TABLE_NONE;

	string_id file = lookup(entries, CHUNK_STRINGS, field[1]);
	entries->profile->frames.at[frame].symbol = symbol;
	if (file)
		profile__set_line(entries->profile, frame, file, field[2]);
	return TABLE_NONE;
}

static stack_id entries__stack(struct entries *entries, stack_id parent, frame_id frame)
{
	stack_id stack = profile__stack(entries->profile, parent, frame);

	vec__extend_to(&entries->depths, stack + (size_t)1);
	entries->depths.at[stack] = entries->depths.at[parent] + 1;
	if (entries->depths.at[stack] > PROFILE_MAX_DEPTH)
		entries->fault = "it has a stack of more than 4,096 frames";
	return stack;
}

static u32 read_stack(struct entries *entries, u32 id, const u64 *field)
{
	if (id == STACK_NONE)
		return STACK_NONE;

	u32 parent = field[0] == id ? STACK_NONE
				    : lookup_or(entries, CHUNK_STACKS, id - field[0], TABLE_NONE);
	if (parent == TABLE_NONE)
		parent = entries__stack(entries, STACK_NONE, FRAME_INCOMPLETE);
	return entries__stack(entries, parent,
			      field[1] == FRAME_INCOMPLETE
				      ? FRAME_INCOMPLETE
				      : lookup(entries, CHUNK_FRAMES, field[1]));
}

static u32 read_process(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	return table__intern(
		&entries->profile->processes,
		{ .pid = field[0], .start = field[1], .name = lookup_name(entries, UINT64_MAX) });
}

static u32 read_thread(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	return table__intern(&entries->profile->threads,
			     { .process = lookup(entries, CHUNK_PROCESSES, field[0]),
			       .tid = field[1],
			       .start = field[2],
			       .name = lookup_name(entries, UINT64_MAX) });
}

static u32 read_task_name(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	u32 task = lookup(entries, field[0] ? CHUNK_THREADS : CHUNK_PROCESSES, field[1]);

	if (task && field[0])
		entries->profile->threads.at[task].name = lookup_name(entries, field[2]);
	else if (task)
		entries->profile->processes.at[task].name = lookup_name(entries, field[2]);
	return TABLE_NONE;
}

static u32 read_context(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	return profile__context(
		entries->profile,
		(struct context){ .thread = lookup(entries, CHUNK_THREADS, field[0]),
				  .comm = lookup_name(entries, field[1]),
				  .cmdline = lookup_name(entries, field[2]),
				  .cgroup = lookup(entries, CHUNK_STRINGS, field[3]),
				  .host = lookup(entries, CHUNK_STRINGS, field[4]) });
}

static u32 read_event(struct entries *entries, u32 id, const u64 *field)
{
	event_id event = entries__event(entries, id, field[0]);

	entries->profile->events.at[event].fields |= field[1] & SAMPLE_ALL_FIELDS;
	return event;
}

static u32 read_fact(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	table__intern(&entries->profile->facts, { .name = lookup_name(entries, field[0]),
						  .value = lookup_name(entries, field[1]) });
	return TABLE_NONE;
}

static void entries__cover(struct entries *entries, u64 start, u64 length)
{
	if ((start | length) > INT64_MAX)
		entries->fault = "it has an impossible time";
	if (!length)
		return;
	entries->first = MIN(entries->first ?: start, start);
	entries->last = MAX(entries->last, start + length);
}

static u32 read_slot(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	entries__cover(entries, field[0], field[1]);
	return entries->wants_times ? table__intern(&entries->profile->slots,
						    { .start = field[0], .length = field[1] })
				    : SLOT_ANY;
}

static u32 read_detail(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	return table__intern(&entries->profile->details,
			     { .transaction = field[0],
			       .weight = field[1],
			       .trace = lookup(entries, CHUNK_STRINGS, field[2]),
			       .from = lookup(entries, CHUNK_FRAMES, field[3]),
			       .branch = field[4] });
}

static u32 read_ledger(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	event_id event = lookup_event(entries, field[0]);

	if (field[1] < LEDGER_COUNTERS)
		entries->tallies.at[event].ledger.counts[field[1]] += field[2];
	return TABLE_NONE;
}

static u32 read_row(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	event_id event = lookup_event(entries, field[0]);
	struct tally *tally = &entries->tallies.at[event];
	detail_id detail = lookup_or(entries, CHUNK_DETAILS, field[8], field[8] ? TABLE_NONE : 0);

	/* There is no telling whether it counts samples or branches. */
	if (detail == TABLE_NONE)
		return TABLE_NONE;
	if (field[4] >= MODES)
		entries->fault = "it has a row in an unknown CPU mode";
	if (field[5] > PROFILE_MAX_SAMPLES - tally->all.samples ||
	    field[6] > INT64_MAX - tally->all.period)
		entries->fault =
			"an event has more than 2^53 samples, or a period of more than 2^63";
	if (entries->fault)
		return TABLE_NONE;
	count__add(&tally->all, (struct count){ field[5], field[6] });
	profile__add_row(entries->profile,
			 (struct row){ .event = event,
				       .context = lookup(entries, CHUNK_CONTEXTS, field[1]),
				       .stack = lookup(entries, CHUNK_STACKS, field[2]),
				       .slot = lookup(entries, CHUNK_SLOTS, field[7]),
				       .detail = detail,
				       .cpu = field[3],
				       .mode = field[4],
				       .count = { field[5], field[6] } });
	if (!entries->profile->details.at[detail].branch)
		tally->samples += field[5];
	return TABLE_NONE;
}

static u32 read_cut(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	event_id event = lookup_event(entries, field[0]);

	if (ledger__cut_reason(field[2]))
		table__entry(
			&entries->profile->cuts,
			{ .event = event, .path = lookup_name(entries, field[1]), .end = field[2] })
			->samples += field[3];
	return TABLE_NONE;
}

static u32 read_drain(struct entries *entries, u32 id __unused_arg, const u64 *field)
{
	entries->profile->start = MIN(entries->profile->start ?: field[0], field[0]);
	entries->profile->whole_run = field[2];
	entries->duration += field[1];
	entries__cover(entries, field[0], field[1]);
	return TABLE_NONE;
}

static u32 (*const entry_readers[CHUNK_KINDS])(struct entries *, u32, const u64 *) = {
	[CHUNK_BINARIES] = read_binary,	 [CHUNK_SYMBOLS] = read_symbol,
	[CHUNK_FRAMES] = read_frame,	 [CHUNK_FRAME_NAMES] = read_frame_name,
	[CHUNK_STACKS] = read_stack,	 [CHUNK_PROCESSES] = read_process,
	[CHUNK_THREADS] = read_thread,	 [CHUNK_TASK_NAMES] = read_task_name,
	[CHUNK_CONTEXTS] = read_context, [CHUNK_EVENTS] = read_event,
	[CHUNK_LEDGER] = read_ledger,	 [CHUNK_ROWS] = read_row,
	[CHUNK_DRAIN] = read_drain,	 [CHUNK_CUTS] = read_cut,
	[CHUNK_SLOTS] = read_slot,	 [CHUNK_DETAILS] = read_detail,
	[CHUNK_FACTS] = read_fact,
};

static u32 entries__entry(struct entries *entries, const struct chunk *chunk, u32 id,
			  struct cursor *in)
{
	u64 fields[MAX_FIELDS] = { 0 };

	if (chunk->kind == CHUNK_STRINGS)
		return profile__string(entries->profile, cursor__string(in));
	/* A later release may add fields, and an earlier one lacks some: those are zero. */
	for (size_t i = 0; i < chunk->fields; i++) {
		u64 value = cursor__uleb(in);

		if (i < MAX_FIELDS)
			fields[i] = value;
	}
	return entry_readers[chunk->kind](entries, id, fields);
}

void entries__read(struct entries *entries, const struct chunk *chunk)
{
	struct cursor in = cursor__over(chunk->body.at, chunk->body.len);
	struct file_ids *ids = &entries->ids[chunk->kind];

	if (chunk->segment != entries->segment) {
		array__for_each(old, entries->ids)
			file_ids__free(old);
		entries->segment = chunk->segment;
	}
	if (chunk->kind != CHUNK_STRINGS && !chunk->fields)
		entries->fault = "its entries have no fields";

	for (u32 id = chunk->first_id; cursor__left(&in) && !entries->fault; id++) {
		u32 own = entries__entry(entries, chunk, id, &in);

		if (in.overrun)
			entries->fault = "it ends inside an entry";
		else if (own != TABLE_NONE &&
			 (entries->has_gaps ? id < ids->next : id != ids->next))
			entries->fault = "its ids do not follow those before";
		else if (own != TABLE_NONE)
			file_ids__add(ids, id, own);
	}
}

void entries__settle(struct entries *entries, bool whole)
{
	struct profile *profile = entries->profile;

	vec__for_each(tally, &entries->tallies) {
		u64 *counts = tally->ledger.counts, found = tally->samples;

		if (counts[LEDGER_RECORDED] > found)
			counts[LEDGER_DAMAGED] += counts[LEDGER_RECORDED] - found;
		else
			counts[LEDGER_RUNS] += found - counts[LEDGER_RECORDED];
		counts[LEDGER_RECORDED] = found;
		counts[LEDGER_COMPLETE] = MIN(counts[LEDGER_COMPLETE], found);
		ledger__add(&profile->events.at[tally - entries->tallies.at].ledger,
			    &tally->ledger);
	}
	/* Rows may have outlived the entry of their drain. */
	profile->duration +=
		whole ? entries->duration : MAX(entries->duration, entries->last - entries->first);
	if (!whole && entries->first)
		profile->start = MIN(profile->start ?: entries->first, entries->first);
}

void entries__free(struct entries *entries)
{
	array__for_each(ids, entries->ids)
		file_ids__free(ids);
	vec__free(&entries->depths);
	vec__free(&entries->tallies);
}
