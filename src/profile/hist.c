#include "profile/hist.h"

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
	struct site site;
	TABLE(struct row_class) classes;
	u32 row_class;
	struct frame_memo *memos;
};

/* Gives equal numbers, never zero, to rows that agree in the keys that are not of the frame. */
static u32 builder__classify(struct builder *builder)
{
	const struct sort_order *order = &builder->hist->view->order;
	u32 class = 1;

	for (u32 level = 0; level < order->len; level++) {
		const struct sort_key *key = order->levels[level].key;

		if (!key->of_frame)
			class = 2 + table__intern(&builder->classes,
						  { .value = key->value(&builder->site),
						    .previous = class,
						    .level = level });
	}
	return class;
}

static entry_id builder__leaf(struct builder *builder, frame_id frame)
{
	const struct sort_order *order = &builder->hist->view->order;
	struct frame_memo *memo = &builder->memos[frame];

	if (memo->row_class == builder->row_class)
		return memo->entry;
	*memo = (struct frame_memo){ builder->row_class, ENTRY_ROOT };
	builder->site.frame = frame;
	for (u32 level = 0; level < order->len; level++)
		memo->entry =
			table__intern(&builder->hist->entries,
				      { .value = order->levels[level].key->value(&builder->site),
					.parent = memo->entry,
					.level = level });
	return memo->entry;
}

static void hist__add_self(struct hist *hist, entry_id id, const struct row *row)
{
	for (; id != ENTRY_ROOT; id = hist->entries.at[id].parent) {
		count__add(&hist->entries.at[id].self, row->count);
		hist->entries.at[id].mode_periods[row->mode] += row->count.period;
	}
}

static void hist__add_total(struct hist *hist, entry_id leaf, u32 row, u16 depth, bool self)
{
	struct entry *entry = &hist->entries.at[leaf];

	if (hist->view->chain_style != CHAINS_NONE) {
		if (entry->last_row != row + 1) {
			vec__push(&hist->members,
				  { row, entry->members, .innermost = depth, .self = self });
			entry->members = hist->members.len - 1;
		}
		hist->members.at[entry->members].outermost = depth;
	}
	for (; entry != hist->entries.at && entry->last_row != row + 1;
	     entry = &hist->entries.at[entry->parent]) {
		entry->last_row = row + 1;
		count__add(&entry->total, hist->profile->rows.at[row].count);
	}
}

static void builder__add_row(struct builder *builder, const struct row *row)
{
	struct hist *hist = builder->hist;
	const struct profile *profile = hist->profile;
	u32 number = row - profile->rows.at;
	frame_id frames[PROFILE_MAX_FRAMES];

	builder->site.row = row;
	builder->row_class = builder__classify(builder);

	/* A sample is its function's own, whatever was inlined there. */
	entry_id own = builder__leaf(builder, profile->stacks.at[row->stack].frame);
	hist__add_self(hist, own, row);
	hist__add_total(hist, own, number, 0, true);

	size_t count = hist->view->children ? profile__unwind(profile, row->stack,
							      hist->view->filter.scope, frames)
					    : 0;
	for (size_t i = 0; i < count; i++) {
		if (frames[i] != FRAME_INCOMPLETE)
			hist__add_total(hist, builder__leaf(builder, frames[i]), number, i, false);
	}
}

static void hist__add_rows(struct hist *hist)
{
	const struct profile *profile = hist->profile;
	OWNED(free) struct frame_memo *memos = alloc__zeroed(profile->frames.len, sizeof(*memos));
	struct builder builder = { .hist = hist, .site.profile = profile, .memos = memos };
	CLEANUP(sieve__free) struct sieve sieve;

	sieve__init(&sieve, &hist->view->filter, profile);
	vec__for_each(row, &profile->rows) {
		if (row->event != hist->event)
			continue;

		enum verdict verdict = sieve__judge(&sieve, row, &builder.site.parent);
		if (verdict == VERDICT_SHOWN)
			builder__add_row(&builder, row);
		if (verdict == VERDICT_SHOWN ||
		    (verdict == VERDICT_HIDDEN && !hist->view->relative))
			count__add(&hist->whole, row->count);
	}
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
	return hist->view->order.levels[level].key->text(hist->profile,
							 hist__value(hist, id, level), buffer);
}

/* Heaviest first. Ties go by text, so that the order of the samples changes nothing. */
static int compare_peers(const struct hist *hist, entry_id left, entry_id right)
{
	const struct entry *a = &hist->entries.at[left], *b = &hist->entries.at[right];
	int order = COMPARE(b->total.period, a->total.period)
			    ?: COMPARE(b->self.period, a->self.period);
	struct key_buffer buffers[2];

	for (size_t level = 0; !order && level <= a->level; level++) {
		if (hist__value(hist, left, level) != hist__value(hist, right, level))
			order = strcmp(hist__text(hist, left, level, &buffers[0]),
				       hist__text(hist, right, level, &buffers[1]));
	}
	return order ?: COMPARE(b->self.samples, a->self.samples) ?: COMPARE(left, right);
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
	struct hist *hist = NEW(struct hist, .profile = profile, .view = view, .event = event,
				.duration = profile->duration);

	table__intern(&hist->entries, { .level = UINT32_MAX });
	vec__extend_to(&hist->members, 1);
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
	table__free(&hist->entries);
	vec__free(&hist->members);
	vec__free(&hist->lines);
	free(hist);
}
