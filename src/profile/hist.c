#include "profile/hist.h"

#include "profile/stack_batch.h"

/*
 * Looking an entry up takes a hash probe for each level, and --children does it for every frame
 * of every row. But the entry depends only on the frame and on the row's values of the other keys,
 * which many rows share. So each frame remembers its last entry, and for which values that was.
 */
struct frame_memo {
	u32 row_class;
	entry_id entry;
};

struct row_class {
	KEY(u64 value; u32 previous; u32 level;)
};

struct builder {
	struct hist *hist;
	struct sieve sieve;
	struct site site;
	/* The number of the row in hand, plus one. */
	u32 row;
	TABLE(struct row_class) classes;
	/* By level: the last class that was looked up. Rows that follow each other are often alike.
	 */
	u32 last_classes[SORT_MAX_KEYS];
	u32 row_class;
	/* Two for each frame: by itself, and standing for what is inlined in it. */
	struct frame_memo *memos;
};

/* Gives equal numbers, never zero, to rows that agree in the keys that are not of the frame. */
static u32 builder__classify(struct builder *builder)
{
	const struct sort_order *order = &builder->hist->view->order;
	u32 class = 1;

	for (u32 level = 0; level < order->len; level++) {
		const struct sort_key *key = order->levels[level].key;
		u32 *last = &builder->last_classes[level];

		if (key->traits & KEY_OF_FRAME)
			continue;

		u64 value = key->value(&builder->site);
		if (!*last || builder->classes.at[*last - 2].value != value ||
		    builder->classes.at[*last - 2].previous != class)
			*last = 2 + table__intern(
					    &builder->classes,
					    { .value = value, .previous = class, .level = level });
		class = *last;
	}
	return class;
}

static entry_id builder__find_leaf(struct builder *builder, frame_id frame, bool with_inlined)
{
	const struct sort_order *order = &builder->hist->view->order;
	entry_id entry = ENTRY_ROOT;

	builder->site.frame = frame;
	builder->site.inner =
		with_inlined ? profile__innermost(builder->site.profile, frame) : frame;
	for (u32 level = 0; level < order->len; level++)
		entry = table__intern(&builder->hist->entries,
				      { .value = order->levels[level].key->value(&builder->site),
					.parent = entry,
					.level = level });
	return entry;
}

static inline entry_id builder__leaf(struct builder *builder, frame_id frame, bool with_inlined)
{
	struct frame_memo *memo = &builder->memos[2 * (size_t)frame + with_inlined];

	if (memo->row_class != builder->row_class)
		*memo = (struct frame_memo){ builder->row_class,
					     builder__find_leaf(builder, frame, with_inlined) };
	return memo->entry;
}

static void builder__add_self(struct builder *builder, entry_id leaf)
{
	struct entry *entries = builder->hist->entries.at;
	const struct row *row = builder->site.row;

	for (struct entry *entry = &entries[leaf]; entry->last_own_row != builder->row;
	     entry = &entries[entry->parent]) {
		entry->last_own_row = builder->row;
		count__add(&entry->self, row->count);
		entry->mode_periods[row->mode] += row->count.period;
	}
}

static inline void builder__add_total(struct builder *builder, entry_id leaf, u16 depth, bool self)
{
	struct entry *entries = builder->hist->entries.at, *entry = &entries[leaf];

	if (builder->hist->view->chain_style != CHAINS_NONE) {
		if (entry->last_row != builder->row)
			vec__push(&entry->members, { builder->row - 1, self, depth });
		vec__last(&entry->members).outermost = depth;
	}
	for (; entry->last_row != builder->row; entry = &entries[entry->parent]) {
		entry->last_row = builder->row;
		count__add(&entry->total, builder->site.row->count);
	}
}

static void builder__add_stack(struct builder *builder)
{
	const struct profile *profile = builder->site.profile;
	const struct view *view = builder->hist->view;
	stack_id stack = builder->site.row->stack;
	frame_id frames[PROFILE_MAX_FRAMES];

	/* A sample is its function's own, whatever was inlined there. */
	entry_id own = builder__leaf(builder, profile->stacks.at[stack].frame, true);
	builder__add_self(builder, own);
	builder__add_total(builder, own, 0, true);

	size_t count =
		view->children ? profile__unwind(profile, stack, view->filter.scope, frames) : 0;
	for (size_t i = 0; i < count; i++) {
		if (frames[i] != FRAME_INCOMPLETE)
			builder__add_total(
				builder,
				builder__leaf(builder, frames[i], view->filter.scope.no_inlines), i,
				false);
	}
}

/*
 * A sample is the own of each frame that is next to the function, on one side; and with children it
 * counts in all beyond them. Among its callees, the function stands for its own samples.
 */
static void builder__add_neighbours(struct builder *builder)
{
	const struct profile *profile = builder->site.profile;
	const struct view *view = builder->hist->view;
	frame_id frames[PROFILE_MAX_FRAMES];
	size_t count =
		profile__unwind(profile, builder->site.row->stack, view->filter.scope, frames);
	bool callees = view->filter.neighbours.callees, marked[PROFILE_MAX_FRAMES];
	size_t first = count, last = 0;

	for (size_t i = 0; i < count; i++) {
		marked[i] = builder->sieve.symbol_marks[profile->frames.at[frames[i]].symbol] &
			    SYMBOL_HAS_NEIGHBOURS;
		first = marked[i] ? MIN(first, i) : first;
		last = marked[i] ? i : last;
	}
	for (size_t i = 0; i < count; i++) {
		bool next = callees ? (i + 1 < count && marked[i + 1]) || (!i && marked[0])
				    : i && marked[i - 1];

		if (!next && !(view->children && (callees ? i < last : i > first)))
			continue;

		entry_id entry = builder__leaf(builder, frames[i], view->filter.scope.no_inlines);
		if (next)
			builder__add_self(builder, entry);
		builder__add_total(builder, entry, i, false);
	}
}

static void hist__add_rows(struct hist *hist)
{
	const struct profile *profile = hist->profile;
	const struct view *view = hist->view;
	OWNED(free)
	struct frame_memo *memos = alloc__zeroed(2 * profile->frames.len, sizeof(*memos));
	struct builder builder = { .hist = hist,
				   .site = { .profile = profile,
					     .time_quantum = view->time_quantum },
				   .memos = memos };

	sieve__init(&builder.sieve, &view->filter, profile);
	hist->duration = builder.sieve.duration;
	vec__for_each(row, &profile->rows) {
		if (view->children || builder.sieve.sought)
			profile__warm_rows(profile, hist->event, row - profile->rows.at);
		profile__prefetch_leaf(profile, row - profile->rows.at + PREFETCH_DISTANCE);
		if (row->event != hist->event)
			continue;

		enum verdict verdict = sieve__judge(&builder.sieve, row, &builder.site.parent);
		if (verdict == VERDICT_SHOWN || (verdict == VERDICT_HIDDEN && !view->relative))
			count__add(&hist->whole, row->count);
		if (verdict != VERDICT_SHOWN)
			continue;
		builder.site.row = row;
		builder.row = row - profile->rows.at + 1;
		builder.row_class = builder__classify(&builder);
		if (view->filter.neighbours.symbol)
			builder__add_neighbours(&builder);
		else
			builder__add_stack(&builder);
	}
	sieve__free(&builder.sieve);
	table__free(&builder.classes);
}

u64 hist__value(const struct hist *hist, entry_id id, size_t level)
{
	while (hist->entries.at[id].level > level)
		id = hist->entries.at[id].parent;
	return hist->entries.at[id].value;
}

const char *hist__text(const struct hist *hist, entry_id id, size_t level,
		       struct key_buffer *buffer)
{
	const struct sort_key *key = hist->view->order.levels[level].key;
	u64 times = key->traits & KEY_SUMMED ? hist->entries.at[id].total.samples : 1;

	return key->text(hist->profile, hist__value(hist, id, level) * times, buffer);
}

/* By the keys before `end`. */
static int compare_keys(const struct hist *hist, entry_id left, entry_id right, size_t end)
{
	struct key_buffer buffers[2];
	int order = 0;

	for (size_t level = 0; !order && level < end; level++) {
		u64 a = hist__value(hist, left, level), b = hist__value(hist, right, level);

		if (a == b || hist->view->order.levels[level].key->traits & KEY_NUMERIC)
			order = COMPARE(a, b);
		else
			order = strcmp(hist__text(hist, left, level, &buffers[0]),
				       hist__text(hist, right, level, &buffers[1]));
	}
	return order;
}

/* Heaviest first. Ties go by the keys, so that the order of the samples changes nothing. */
static int compare_peers(const struct hist *hist, entry_id left, entry_id right)
{
	const struct entry *a = &hist->entries.at[left], *b = &hist->entries.at[right];
	const struct sort_order *order = &hist->view->order;

	return compare_keys(hist, left, right, MIN(order->leading, a->level + 1))
		?: (order->by_samples ? COMPARE(b->self.samples, a->self.samples) : 0)
		?: COMPARE(b->total.period, a->total.period)
		?: COMPARE(b->self.period, a->self.period)
		?: compare_keys(hist, left, right, a->level + 1)
		?: COMPARE(b->self.samples, a->self.samples) ?: COMPARE(left, right);
}

static int compare_lines(const void *left, const void *right, void *context)
{
	const struct hist *hist = context;
	const struct entry *entries = hist->entries.at;
	entry_id a = *(const entry_id *)left, b = *(const entry_id *)right;
	int by_level = COMPARE(entries[a].level, entries[b].level);

	if (!hist->view->hierarchy)
		return compare_peers(hist, a, b);

	/* Two lines stand as those of their ancestors do that are siblings. */
	while (entries[a].level > entries[b].level)
		a = entries[a].parent;
	while (entries[b].level > entries[a].level)
		b = entries[b].parent;
	if (a == b)
		return by_level;
	while (entries[a].parent != entries[b].parent) {
		a = entries[a].parent;
		b = entries[b].parent;
	}
	return compare_peers(hist, a, b);
}

struct hist *hist__new(const struct profile *profile, const struct view *view, event_id event)
{
	struct hist *hist = NEW(struct hist, .profile = profile, .view = view, .event = event);

	table__intern(&hist->entries, { .level = UINT32_MAX });

	hist__add_rows(hist);

	/* An entry never outweighs its parent, so a line that is shown has its ancestors shown. */
	for (entry_id id = ENTRY_ROOT + 1; id < hist->entries.len; id++) {
		if ((view->hierarchy || hist__is_leaf(hist, id)) &&
		    percent(hist->entries.at[id].total.period, hist->whole.period) >=
			    view->row_limit)
			vec__push(&hist->lines, id);
	}
	vec__sort(&hist->lines, compare_lines, hist);
	return hist;
}

void hist__free(struct hist *hist)
{
	if (!hist)
		return;
	vec__for_each(entry, &hist->entries)
		vec__free(&entry->members);
	table__free(&hist->entries);
	vec__free(&hist->lines);
	free(hist);
}
