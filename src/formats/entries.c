/*
 * Every entry is interned anew, so that segments and files merge, and the file's ids are mapped to
 * the profile's. An id that no surviving chunk defines maps to "unknown".
 */
#include "formats/entries.h"

#include <inttypes.h>

#include "profile/off_cpu.h"

static inline u32 lookup_or(const struct entries *entries, enum chunk_kind kind, u64 id,
			    u32 otherwise)
{
	return file_ids__find(&entries->ids[kind], id, otherwise);
}

static inline u32 lookup(const struct entries *entries, enum chunk_kind kind, u64 id)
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
	/* A report tells waits apart by their callers, without being asked. */
	entries->wants_stacks |=
		!field[2] || event_has_waits(profile__text(
				     entries->profile, entries->profile->events.at[event].name));
	entries->skips_stacks = !entries->wants_stacks;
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

static stack_id lookup_stack(struct entries *entries, u64 id, u64 leaf)
{
	if (!entries->skips_stacks || id == STACK_NONE)
		return lookup(entries, CHUNK_STACKS, id);

	frame_id frame = lookup(entries, CHUNK_FRAMES, leaf);
	vec__extend_to(&entries->leaves, frame + (size_t)1);
	if (!entries->leaves.at[frame])
		entries->leaves.at[frame] = profile__stack(entries->profile, STACK_NONE, frame);
	return entries->leaves.at[frame];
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
	entries->rows.at[entries->rows.len++] =
		(struct row){ .event = event,
			      .context = lookup(entries, CHUNK_CONTEXTS, field[1]),
			      .stack = lookup_stack(entries, field[2], field[9]),
			      .slot = lookup(entries, CHUNK_SLOTS, field[7]),
			      .detail = detail,
			      .cpu = field[3],
			      .mode = field[4],
			      .count = { field[5], field[6] } };
	if (entries->rows.len == STACK_BATCH)
		row_batch__flush(&entries->rows, entries->profile);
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
	[CHUNK_BINARIES] = read_binary,
	[CHUNK_SYMBOLS] = read_symbol,
	[CHUNK_FRAMES] = read_frame,
	[CHUNK_FRAME_NAMES] = read_frame_name,
	[CHUNK_PROCESSES] = read_process,
	[CHUNK_THREADS] = read_thread,
	[CHUNK_TASK_NAMES] = read_task_name,
	[CHUNK_CONTEXTS] = read_context,
	[CHUNK_EVENTS] = read_event,
	[CHUNK_LEDGER] = read_ledger,
	[CHUNK_ROWS] = read_row,
	[CHUNK_DRAIN] = read_drain,
	[CHUNK_CUTS] = read_cut,
	[CHUNK_SLOTS] = read_slot,
	[CHUNK_DETAILS] = read_detail,
	[CHUNK_FACTS] = read_fact,
};

static void entries__read_each(struct entries *entries, const struct chunk *chunk)
{
	struct cursor in = cursor__over(chunk->body.at, chunk->body.len);
	const size_t count = chunk->kind == CHUNK_STRINGS ? 0 : chunk->fields;
	/* A later release may add fields, and an earlier one lacks some: those are zero. */
	u64 fields[UINT8_MAX] = { 0 };

	for (u32 id = chunk->first_id; cursor__left(&in) && !entries->fault; id++) {
		for (size_t i = 0; i < count; i++)
			fields[i] = cursor__uleb(&in);

		u32 own = count ? entry_readers[chunk->kind](entries, id, fields)
				: profile__string(entries->profile, cursor__string(&in));
		if (in.overrun)
			entries->fault = ENTRIES_CUT_SHORT;
		else if (own != TABLE_NONE)
			entries__define(entries, chunk->kind, id, own);
	}
	row_batch__flush(&entries->rows, entries->profile);
}

void entries__read(struct entries *entries, const struct chunk *chunk)
{
	if (chunk->segment != entries->segment) {
		array__for_each(old, entries->ids)
			file_ids__clear(old);
		file_ids__clear(&entries->depths);
		entries->segment = chunk->segment;
	}
	if (chunk->kind != CHUNK_STRINGS && !chunk->fields)
		entries->fault = "its entries have no fields";
	else if (chunk->kind == CHUNK_STACKS)
		entries__read_stacks(entries, chunk);
	else
		entries__read_each(entries, chunk);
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
	file_ids__free(&entries->depths);
	vec__free(&entries->leaves);
	vec__free(&entries->tallies);
}
