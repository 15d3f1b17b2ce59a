#include "profile/survivors.h"

#include "base/clock.h"
#include "profile/off_cpu.h"

void profile__decay(struct profile *profile, u32 kept, u32 of, u64 *seed)
{
	/* By event: the parts of a sample that are carried from row to row. */
	OWNED(free) u64 *carries = alloc__zeroed(profile->events.len + 1, sizeof(u64));

	for (size_t event = 0; event < profile->events.len; event++) {
		*seed = XXH3_64bits(seed, sizeof(*seed));
		carries[event] = *seed % of;
	}
	vec__for_each(row, &profile->rows) {
		u64 parts = row->count.samples * kept + carries[row->event];
		u64 samples = parts / of;

		carries[row->event] = parts % of;
		unsigned __int128 period = row->count.period;

		/* The time of a wait does not go by its samples, of which it may have none. */
		if (event_has_waits(profile__event_name(profile, row->event)))
			row->count.period = period < MICROSECOND ? 0 : period * kept / of;
		else
			row->count.period = period * samples / MAX(row->count.samples, 1);
		row->count.samples = samples;
	}
	table__retain(row, &profile->rows, row->count.samples || row->count.period);
}

/* Each array is by old id, and has the new one; or zero until that is needed. */
struct move {
	const struct profile *old;
	struct profile *new;
	u32 *strings, *binaries, *symbols, *frames, *stacks, *contexts;
};

static string_id move__string(struct move *move, string_id id)
{
	if (id && !move->strings[id])
		move->strings[id] = profile__string(move->new, profile__text(move->old, id));
	return move->strings[id];
}

static binary_id move__binary(struct move *move, binary_id id)
{
	if (id && !move->binaries[id]) {
		struct binary binary = move->old->binaries.at[id];

		binary.path = move__string(move, binary.path);
		binary.build_id = move__string(move, binary.build_id);
		binary.problem = move__string(move, binary.problem);
		move->binaries[id] = profile__binary(move->new, binary);
	}
	return move->binaries[id];
}

static symbol_id move__symbol(struct move *move, symbol_id id)
{
	if (id && !move->symbols[id]) {
		const struct symbol *symbol = &move->old->symbols.at[id];
		binary_id binary = move__binary(move, symbol->binary);

		move->symbols[id] =
			profile__symbol(move->new, binary, move__string(move, symbol->name),
					symbol->start, symbol->nameless);
	}
	return move->symbols[id];
}

/* With the frames that are inlined there. */
static frame_id move__frame(struct move *move, frame_id id)
{
	frame_id outer = FRAME_UNKNOWN;

	for (frame_id at = id; at && !move->frames[at]; at = move->old->frames.at[at].inner) {
		struct frame frame = move->old->frames.at[at];

		frame.binary = move__binary(move, frame.binary);
		frame.symbol = move__symbol(move, frame.symbol);
		frame.file = move__string(move, frame.file);
		frame.file_name = move__string(move, frame.file_name);
		frame.inner = FRAME_UNKNOWN;
		move->frames[at] = table__intern(&move->new->frames, frame);
		if (outer)
			move->new->frames.at[outer].inner = move->frames[at];
		outer = move->frames[at];
	}
	return move->frames[id];
}

/* A stack comes after its parent, so one pass marks those in use, and another moves them. */
static void move__stacks(struct move *move)
{
	const struct profile *old = move->old;

	vec__for_each(row, &old->rows)
		move->stacks[row->stack] = true;
	for (stack_id id = old->stacks.len - 1; id != STACK_NONE; id--)
		move->stacks[old->stacks.at[id].parent] |= move->stacks[id];
	move->stacks[STACK_NONE] = STACK_NONE;
	for (stack_id id = STACK_NONE + 1; id < old->stacks.len; id++) {
		const struct stack *stack = &old->stacks.at[id];

		if (move->stacks[id])
			move->stacks[id] = profile__stack(move->new, move->stacks[stack->parent],
							  move__frame(move, stack->frame));
	}
}

static thread_id move__thread(struct move *move, thread_id id)
{
	struct thread thread = move->old->threads.at[id];
	struct process process = move->old->processes.at[thread.process];

	process.name = move__string(move, process.name);
	thread.name = move__string(move, thread.name);
	thread.process = table__intern(&move->new->processes, process);
	return table__intern(&move->new->threads, thread);
}

static context_id move__context(struct move *move, context_id id)
{
	if (id && !move->contexts[id]) {
		struct context context = move->old->contexts.at[id];

		context.thread = move__thread(move, context.thread);
		context.comm = move__string(move, context.comm);
		context.cmdline = move__string(move, context.cmdline);
		context.cgroup = move__string(move, context.cgroup);
		context.host = move__string(move, context.host);
		move->contexts[id] = profile__context(move->new, context);
	}
	return move->contexts[id];
}

static detail_id move__detail(struct move *move, detail_id id)
{
	struct detail detail = move->old->details.at[id];

	detail.trace = move__string(move, detail.trace);
	detail.from = move__frame(move, detail.from);
	return table__intern(&move->new->details, detail);
}

static void move__rows(struct move *move)
{
	vec__for_each(old, &move->old->rows) {
		struct row row = *old;

		row.stack = move->stacks[row.stack];
		row.context = move__context(move, row.context);
		if (row.slot != SLOT_ANY)
			row.slot = table__intern(&move->new->slots, move->old->slots.at[row.slot]);
		if (row.detail != DETAIL_NONE)
			row.detail = move__detail(move, row.detail);
		profile__add_row(move->new, row);
	}
}

static void move__totals(struct move *move)
{
	const struct profile *old = move->old;
	struct profile *new = move->new;

	vec__for_each(each, &old->events) {
		struct event event = *each;

		event.name = move__string(move, event.name);
		table__intern(&new->events, event);
	}
	/* The cuts of a binary go with its last sample. */
	vec__for_each(each, &old->cuts) {
		struct cut cut = *each;

		cut.path = move->strings[cut.path];
		if (cut.path)
			table__intern(&new->cuts, cut);
	}
	vec__for_each(fact, &old->facts)
		profile__add_fact(new, profile__text(old, fact->name),
				  profile__text(old, fact->value));
	new->start = old->start;
	new->duration = old->duration;
	new->clock_times = old->clock_times;
	new->whole_run = old->whole_run;
}

struct profile *profile__survivors(const struct profile *old)
{
	OWNED(free) u32 *strings = alloc__zeroed(old->strings.texts.len, sizeof(u32));
	OWNED(free) u32 *binaries = alloc__zeroed(old->binaries.len, sizeof(u32));
	OWNED(free) u32 *symbols = alloc__zeroed(old->symbols.len, sizeof(u32));
	OWNED(free) u32 *frames = alloc__zeroed(old->frames.len, sizeof(u32));
	OWNED(free) u32 *stacks = alloc__zeroed(old->stacks.len, sizeof(u32));
	OWNED(free) u32 *contexts = alloc__zeroed(old->contexts.len, sizeof(u32));
	struct move move = { old,     profile__new(), strings, binaries,
			     symbols, frames,	      stacks,  contexts };

	move.new->host = move__string(&move, old->host);
	move__stacks(&move);
	move__rows(&move);
	move__totals(&move);
	return move.new;
}
