#include "ui/tui/sheet.h"

/* Columns are as wide as the first so many lines need; or, if room is short, the heaviest few. */
#define MEASURED_LINES 2000
#define HEAVY_LINES 40
/* A light row shows the branches that have this much of it. */
#define LIGHT_ROW_PART 0.05

static u64 path__to_text(u64 parent, const char *text)
{
	return XXH3_64bits_withSeed(text, strlen(text), parent);
}

u64 path__to_symbol(u64 parent, const struct profile *profile, symbol_id id)
{
	const struct symbol *symbol = &profile->symbols.at[id];

	return path__to_text(
		path__to_text(parent + symbol->start, profile__text(profile, symbol->path)),
		profile__text(profile, symbol->name));
}

/* An entry comes after its parent. */
static void sheet__find_paths(struct sheet *sheet)
{
	const struct hist *hist = sheet->hist;
	const struct sort_key *symbol = sort_key__find("symbol");
	struct key_buffer buffer;

	sheet->paths = alloc__zeroed(hist->entries.len, sizeof(*sheet->paths));
	for (entry_id id = ENTRY_ROOT + 1; id < hist->entries.len; id++) {
		const struct entry *entry = &hist->entries.at[id];
		const struct sort_key *key = sheet->view.order.levels[entry->level].key;
		u64 parent = sheet->paths[entry->parent];

		sheet->paths[id] =
			key == symbol ? path__to_symbol(parent, hist->profile, entry->value)
				      : path__to_text(parent, key->text(hist->profile, entry->value,
									&buffer));
	}
}

struct sheet *sheet__new(const struct profile *profile, const struct digest *digest,
			 const struct view *view, event_id event, struct column_choice columns)
{
	struct sheet *sheet =
		NEW(struct sheet, .view = *view, .digest = digest__serves(view) ? digest : NULL);

	sheet->hist = hist__new(sheet->digest ? &digest->profile : profile, &sheet->view, event);
	sheet__find_paths(sheet);
	for (stack_id id = STACK_NONE + 1; id < profile->stacks.len && !sheet->has_chains; id++)
		sheet->has_chains = profile->stacks.at[id].parent != STACK_NONE;

	hist_table__init(&sheet->table, sheet->hist, columns);
	return sheet;
}

void sheet__free(struct sheet *sheet)
{
	if (!sheet)
		return;
	vec__for_each(merged, &sheet->merged)
		vec__free(&merged->nodes);
	table__free(&sheet->merged);
	hist_table__free(&sheet->table);
	free(sheet->paths);
	hist__free(sheet->hist);
	free(sheet);
}

/* Returns the columns of the screen that are left over. */
static size_t sheet__measure(struct sheet *sheet, size_t lines)
{
	struct grid *grid = &sheet->table.grid;
	size_t total = 0;

	grid->lines = MIN(sheet->hist->lines.len, lines);
	grid__lay_out(grid);
	vec__for_each(column, &grid->columns)
		total += GRID_GAP + column->width;
	return grid->pen.width - MIN(grid->pen.width, total);
}

void sheet__lay_out(struct sheet *sheet, size_t width)
{
	CLEANUP(vec__free) u64_vec for_all = { 0 };

	if (sheet->table.grid.pen.width == width)
		return;
	sheet->table.grid.pen.width = width;
	if (sheet__measure(sheet, MEASURED_LINES) || sheet->view.hierarchy)
		return;
	vec__for_each(column, &sheet->table.grid.columns)
		vec__push(&for_all, column->width);

	size_t spare = sheet__measure(sheet, HEAVY_LINES);
	for (size_t i = 0; i < for_all.len; i++) {
		size_t *has = &sheet->table.grid.columns.at[i].width;
		size_t more = MIN(spare, for_all.at[i] - MIN(for_all.at[i], *has));

		*has += more;
		spare -= more;
	}
}

double sheet__share(const struct sheet *sheet, entry_id id)
{
	return percent(sheet->hist->entries.at[id].total.period, sheet->hist->whole.period);
}

chain_node_vec sheet__chains(struct sheet *sheet, entry_id leaf)
{
	struct merged_chains *merged = table__entry(&sheet->merged, { .leaf = leaf });
	double share = sheet__share(sheet, leaf);
	struct hist hist = *sheet->hist;
	struct view view = sheet->view;

	if (merged->nodes.len)
		return merged->nodes;
	if (view.chain_style != CHAINS_FRACTAL && share < view.chain_limit)
		view.chain_limit = share * LIGHT_ROW_PART;
	hist.view = &view;

	/* The merge looks at no other entry. */
	struct entry entry = hist.entries.at[leaf];
	hist.entries.at = &entry;
	if (sheet->digest) {
		entry = digest__expand(sheet->digest, &entry);
		hist.profile = sheet->digest->source;
	}

	CLEANUP(chains__free) struct chains chains;
	chains__init(&chains, &hist);
	chains__merge(&chains, ENTRY_ROOT);
	vec__append(&merged->nodes, chains.nodes.at, chains.nodes.len);
	if (sheet->digest)
		vec__free(&entry.members);
	return merged->nodes;
}

static bool is_under(const struct hist *hist, entry_id id, entry_id ancestor)
{
	while (id > ancestor)
		id = hist->entries.at[id].parent;
	return id == ancestor;
}

typedef u32 classify_fn(const struct hist *hist, const struct member *member);

/* The heaviest of `classes`, by an entry's own samples if it has any. */
static u32 heaviest_class(const struct hist *hist, entry_id id, size_t classes,
			  classify_fn *classify)
{
	OWNED(free) u64 *weights = alloc__zeroed(classes, sizeof(*weights));
	bool own_only = hist->entries.at[id].self.samples && !hist->view->filter.neighbours.symbol;
	entry_id end = hist__is_leaf(hist, id) ? id + 1 : hist->entries.len;
	u32 heaviest = 0;

	for (entry_id leaf = id; leaf < end; leaf++) {
		if (!is_under(hist, leaf, id))
			continue;
		vec__for_each(member, &hist->entries.at[leaf].members) {
			if (own_only && !member->self)
				continue;

			u32 class = classify(hist, member);
			weights[class] += hist->profile->rows.at[member->row].count.period ?: 1;
			heaviest = weights[class] > weights[heaviest] ? class : heaviest;
		}
	}
	return heaviest;
}

static u32 member__symbol(const struct hist *hist, const struct member *member)
{
	const struct profile *profile = hist->profile;
	stack_id stack = profile->rows.at[member->row].stack;
	frame_id frames[PROFILE_MAX_FRAMES];

	if (member->self)
		return profile->frames.at[profile->stacks.at[stack].frame].symbol;
	profile__unwind(profile, stack, hist->view->filter.scope, frames);
	return profile->frames.at[frames[member->innermost]].symbol;
}

static u32 member__context(const struct hist *hist, const struct member *member)
{
	return hist->profile->rows.at[member->row].context;
}

symbol_id sheet__main_symbol(const struct sheet *sheet, entry_id id)
{
	const struct hist *hist = sheet->hist;
	size_t level = sort_order__level(&sheet->view.order, sort_key__find("symbol"));

	if (level <= hist->entries.at[id].level)
		return hist__value(hist, id, level);
	return heaviest_class(hist, id, hist->profile->symbols.len, member__symbol);
}

context_id sheet__main_context(const struct sheet *sheet, entry_id id)
{
	return heaviest_class(sheet->hist, id, sheet->hist->profile->contexts.len, member__context);
}
