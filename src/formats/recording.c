/*
 * Every entry is interned anew, so that segments and files merge, and the file's ids are mapped to
 * the profile's. An id that no surviving chunk defines maps to "unknown".
 */
#include "formats/recording.h"

#include "formats/chunk.h"

#define MAX_FIELDS 9

struct reader {
	struct profile *profile;
	bool wants_times;
	u32 segment;
	/* By kind: for each of the file's ids, the profile's, or TABLE_NONE. */
	u32_vec ids[CHUNK_KINDS];
	/* By the profile's stack id. */
	VEC(u16) depths;
	/* By the profile's event id: this file's ledgers, and the samples in its rows. */
	VEC(struct ledger) ledgers;
	u64_vec samples;
	/* What is wrong with the chunk in hand, if anything. */
	const char *fault;
};

static u32 lookup_or(const struct reader *reader, enum chunk_kind kind, u64 id, u32 otherwise)
{
	const u32_vec *ids = &reader->ids[kind];

	return id < ids->len && ids->at[id] != TABLE_NONE ? ids->at[id] : otherwise;
}

static u32 lookup(const struct reader *reader, enum chunk_kind kind, u64 id)
{
	return lookup_or(reader, kind, id, 0);
}

static string_id lookup_name(const struct reader *reader, u64 id)
{
	return lookup_or(reader, CHUNK_STRINGS, id,
			 reader->profile->binaries.at[BINARY_UNKNOWN].name);
}

static event_id reader__event(struct reader *reader, string_id name)
{
	event_id event = table__intern(&reader->profile->events, { .name = name });

	if (event >= PROFILE_MAX_EVENTS)
		reader->fault = "it has more than 1,024 events";
	vec__extend_to(&reader->ledgers, event + (size_t)1);
	vec__extend_to(&reader->samples, event + (size_t)1);
	return event;
}

static event_id lookup_event(struct reader *reader, u64 id)
{
	u32 event = lookup_or(reader, CHUNK_EVENTS, id, TABLE_NONE);

	return event != TABLE_NONE ? event : reader__event(reader, lookup_name(reader, UINT64_MAX));
}

/* Each takes the file's id for an entry and its fields, and returns the profile's id, if any. */

static u32 read_binary(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	return profile__binary(reader->profile,
			       (struct binary){ .path = lookup_name(reader, field[0]),
						.build_id = lookup(reader, CHUNK_STRINGS, field[1]),
						.stamp = field[2],
						.problem = lookup(reader, CHUNK_STRINGS, field[3]),
						.kernel = field[4],
						.shift = field[5],
						.has_dwarf = field[6] });
}

static u32 read_symbol(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	return profile__symbol(reader->profile, lookup(reader, CHUNK_BINARIES, field[0]),
			       lookup_name(reader, field[1]), field[2], field[3]);
}

static u32 read_frame(struct reader *reader, u32 id, const u64 *field)
{
	binary_id binary = lookup(reader, CHUNK_BINARIES, field[0]);

	if (id == FRAME_INCOMPLETE)
		return FRAME_INCOMPLETE;
	if (binary == BINARY_UNKNOWN)
		return FRAME_UNKNOWN;
	if (field[2])
		return profile__inlined_frame(reader->profile, binary, field[1], field[2]);
	return profile__frame(reader->profile, binary, field[1]);
}

static u32 read_frame_name(struct reader *reader, u32 id, const u64 *field)
{
	frame_id frame = lookup(reader, CHUNK_FRAMES, id);
	symbol_id symbol = lookup(reader, CHUNK_SYMBOLS, field[0]);

	if (frame <= FRAME_INCOMPLETE || symbol <= SYMBOL_INCOMPLETE)
		return TABLE_NONE;

	string_id file = lookup(reader, CHUNK_STRINGS, field[1]);
	reader->profile->frames.at[frame].symbol = symbol;
	if (file)
		profile__set_line(reader->profile, frame, file, field[2]);
	return TABLE_NONE;
}

static stack_id reader__stack(struct reader *reader, stack_id parent, frame_id frame)
{
	stack_id stack = profile__stack(reader->profile, parent, frame);

	vec__extend_to(&reader->depths, stack + (size_t)1);
	reader->depths.at[stack] = reader->depths.at[parent] + 1;
	if (reader->depths.at[stack] > PROFILE_MAX_DEPTH)
		reader->fault = "it has a stack of more than 4,096 frames";
	return stack;
}

static u32 read_stack(struct reader *reader, u32 id, const u64 *field)
{
	if (id == STACK_NONE)
		return STACK_NONE;

	u32 parent = field[0] == id ? STACK_NONE
				    : lookup_or(reader, CHUNK_STACKS, id - field[0], TABLE_NONE);
	if (parent == TABLE_NONE)
		parent = reader__stack(reader, STACK_NONE, FRAME_INCOMPLETE);
	return reader__stack(reader, parent,
			     field[1] == FRAME_INCOMPLETE ? FRAME_INCOMPLETE
							  : lookup(reader, CHUNK_FRAMES, field[1]));
}

static u32 read_process(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	return table__intern(
		&reader->profile->processes,
		{ .pid = field[0], .start = field[1], .name = lookup_name(reader, UINT64_MAX) });
}

static u32 read_thread(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	return table__intern(&reader->profile->threads,
			     { .process = lookup(reader, CHUNK_PROCESSES, field[0]),
			       .tid = field[1],
			       .start = field[2],
			       .name = lookup_name(reader, UINT64_MAX) });
}

static u32 read_task_name(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	u32 task = lookup(reader, field[0] ? CHUNK_THREADS : CHUNK_PROCESSES, field[1]);

	if (task && field[0])
		reader->profile->threads.at[task].name = lookup_name(reader, field[2]);
	else if (task)
		reader->profile->processes.at[task].name = lookup_name(reader, field[2]);
	return TABLE_NONE;
}

static u32 read_context(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	return profile__context(
		reader->profile,
		(struct context){ .thread = lookup(reader, CHUNK_THREADS, field[0]),
				  .comm = lookup_name(reader, field[1]),
				  .cmdline = lookup_name(reader, field[2]),
				  .cgroup = lookup(reader, CHUNK_STRINGS, field[3]),
				  .host = lookup(reader, CHUNK_STRINGS, field[4]) });
}

static u32 read_event(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	event_id event = reader__event(reader, lookup_name(reader, field[0]));

	reader->profile->events.at[event].fields |= field[1] & SAMPLE_ALL_FIELDS;
	return event;
}

static u32 read_fact(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	table__intern(&reader->profile->facts, { .name = lookup_name(reader, field[0]),
						 .value = lookup_name(reader, field[1]) });
	return TABLE_NONE;
}

static u32 read_slot(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	return reader->wants_times ? table__intern(&reader->profile->slots,
						   { .start = field[0], .length = field[1] })
				   : SLOT_ANY;
}

static u32 read_detail(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	return table__intern(&reader->profile->details,
			     { .transaction = field[0],
			       .weight = field[1],
			       .trace = lookup(reader, CHUNK_STRINGS, field[2]),
			       .from = lookup(reader, CHUNK_FRAMES, field[3]),
			       .branch = field[4] });
}

static u32 read_ledger(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	event_id event = lookup_event(reader, field[0]);

	if (field[1] < LEDGER_COUNTERS)
		reader->ledgers.at[event].counts[field[1]] += field[2];
	return TABLE_NONE;
}

static u32 read_row(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	event_id event = lookup_event(reader, field[0]);
	detail_id detail = lookup_or(reader, CHUNK_DETAILS, field[8], field[8] ? TABLE_NONE : 0);

	/* There is no telling whether it counts samples or branches. */
	if (detail == TABLE_NONE)
		return TABLE_NONE;
	if (field[4] >= MODES) {
		reader->fault = "it has a row in an unknown CPU mode";
		return TABLE_NONE;
	}
	profile__add_row(reader->profile,
			 (struct row){ .event = event,
				       .context = lookup(reader, CHUNK_CONTEXTS, field[1]),
				       .stack = lookup(reader, CHUNK_STACKS, field[2]),
				       .slot = lookup(reader, CHUNK_SLOTS, field[7]),
				       .detail = detail,
				       .cpu = field[3],
				       .mode = field[4],
				       .count = { field[5], field[6] } });
	if (!reader->profile->details.at[detail].branch)
		reader->samples.at[event] += field[5];
	return TABLE_NONE;
}

static u32 read_cut(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	event_id event = lookup_event(reader, field[0]);

	if (ledger__cut_reason(field[2]))
		table__entry(
			&reader->profile->cuts,
			{ .event = event, .path = lookup_name(reader, field[1]), .end = field[2] })
			->samples += field[3];
	return TABLE_NONE;
}

static u32 read_drain(struct reader *reader, u32 id __unused_arg, const u64 *field)
{
	reader->profile->start = MIN(reader->profile->start ?: field[0], field[0]);
	reader->profile->whole_run = field[2];
	reader->profile->duration += field[1];
	return TABLE_NONE;
}

static u32 (*const entry_readers[CHUNK_KINDS])(struct reader *, u32, const u64 *) = {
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

static u32 reader__entry(struct reader *reader, const struct chunk *chunk, u32 id,
			 struct cursor *in)
{
	u64 fields[MAX_FIELDS] = { 0 };

	if (chunk->kind == CHUNK_STRINGS)
		return profile__string(reader->profile, cursor__string(in));
	/* A later release may add fields, and an earlier one lacks some: those are zero. */
	for (size_t i = 0; i < chunk->fields; i++) {
		u64 value = cursor__uleb(in);

		if (i < MAX_FIELDS)
			fields[i] = value;
	}
	return entry_readers[chunk->kind](reader, id, fields);
}

static void reader__chunk(struct reader *reader, const struct chunk *chunk, size_t max_gap)
{
	struct cursor in = cursor__over(chunk->body.at, chunk->body.len);
	u32_vec *ids = &reader->ids[chunk->kind];

	if (chunk->segment != reader->segment) {
		array__for_each(old, reader->ids)
			old->len = 0;
		reader->segment = chunk->segment;
	}
	if (chunk->kind != CHUNK_STRINGS && !chunk->fields)
		reader->fault = "its entries have no fields";

	for (u32 id = chunk->first_id; cursor__left(&in) && !reader->fault; id++) {
		u32 own = reader__entry(reader, chunk, id, &in);

		if (in.overrun) {
			reader->fault = "it ends inside an entry";
		} else if (own != TABLE_NONE && (id < ids->len || id - ids->len > max_gap)) {
			reader->fault = "its ids do not follow those before";
		} else if (own != TABLE_NONE) {
			while (ids->len < id)
				vec__push(ids, TABLE_NONE);
			vec__push(ids, own);
		}
	}
}

/* Makes each ledger agree with the rows that were read, whichever of the two has a part missing. */
static void reader__settle(struct reader *reader)
{
	for (size_t event = 0; event < reader->ledgers.len; event++) {
		u64 *counts = reader->ledgers.at[event].counts, found = reader->samples.at[event];

		if (counts[LEDGER_RECORDED] > found)
			counts[LEDGER_DAMAGED] += counts[LEDGER_RECORDED] - found;
		else
			counts[LEDGER_RUNS] += found - counts[LEDGER_RECORDED];
		counts[LEDGER_RECORDED] = found;
		counts[LEDGER_COMPLETE] = MIN(counts[LEDGER_COMPLETE], found);
		ledger__add(&reader->profile->events.at[event].ledger, &reader->ledgers.at[event]);
	}
}

static void reader__free(struct reader *reader)
{
	array__for_each(ids, reader->ids)
		vec__free(ids);
	vec__free(&reader->depths);
	vec__free(&reader->ledgers);
	vec__free(&reader->samples);
}

static void chunk__free(struct chunk *chunk)
{
	vec__free(&chunk->body);
}

bool recording__recognise(const void *start, size_t size)
{
	return size && !memcmp(start, RECORDING_MAGIC, MIN(size, RECORDING_MAGIC_SIZE));
}

struct error *recording__read(struct cursor file, struct profile *profile, bool wants_times,
			      struct damage *damage)
{
	CLEANUP(reader__free)
	struct reader reader = { .profile = profile, .wants_times = wants_times };
	CLEANUP(chunk__free) struct chunk chunk = { 0 };
	const u8 *start = cursor__take(&file, RECORDING_MAGIC_SIZE);
	u32 version = cursor__u32(&file), next = 0;

	if (file.overrun)
		return error__new("it ends inside its header; record again");
	if (version != RECORDING_VERSION)
		return error__new("it has format version %u, and this bpfprof reads version %u; "
				  "upgrade bpfprof",
				  version, RECORDING_VERSION);

	*damage = (struct damage){ .unfinished = true };
	while (chunk__read(&file, &chunk, &damage->bytes)) {
		if (chunk.sequence < next)
			return error__new("a second recording starts before byte %td; keep them in "
					  "separate files",
					  file.at - start);
		damage->chunks += chunk.sequence - next;
		next = chunk.sequence + 1;

		if (chunk.kind == CHUNK_END)
			damage->unfinished = false;
		else if (chunk.kind && chunk.kind < CHUNK_KINDS)
			/* Room for the ids that the damaged bytes, or chunks cut out whole,
			 * defined. */
			reader__chunk(&reader, &chunk,
				      damage->bytes * CHUNK_MAX_RATIO + (damage->chunks ? MIB : 0));
		else if (!chunk.optional)
			reader.fault = "it is of a kind that needs a later bpfprof";
		if (reader.fault)
			return error__new("the chunk that ends at byte %td cannot be read: %s",
					  file.at - start, reader.fault);
	}
	reader__settle(&reader);
	return NULL;
}
