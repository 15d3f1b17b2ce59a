#include "ui/tui/outline.h"

#include "ui/text/chain_text.h"

/* The width of "+ 12.34% ". */
#define BRANCH_WIDTH 10
/* Deep branches are indented no further than leaves this for a name. */
#define MIN_NAME_WIDTH 30

void folds__set(struct folds *folds, u64 path, bool open, bool deep)
{
	struct fold *fold = table__entry(&folds->table, { .path = path });

	fold->time = ++folds->time;
	fold->open = open;
	if (deep) {
		fold->deep_time = fold->time;
		fold->deep_open = open;
	}
}

/* A line that others are in, and the last choice that was made for all of those. */
struct holder {
	u32 item, time;
	bool open;
};

struct maker {
	struct sheet *sheet;
	const struct folds *folds;
	struct outline outline;
};

/* `item.open` is how it is if the user has made no choice; `shy` keeps it so if that is closed. */
static struct holder maker__add(struct maker *maker, struct holder holder, struct item item,
				bool shy)
{
	const struct fold *fold = table__find(&maker->folds->table, { .path = item.path });

	if (fold && fold->time > holder.time)
		item.open = fold->open;
	else if (holder.time && !shy)
		item.open = holder.open;
	item.open &= item.foldable;
	item.parent = holder.item;

	holder.item = maker->outline.items.len;
	if (fold && fold->deep_time > holder.time) {
		holder.time = fold->deep_time;
		holder.open = fold->deep_open;
	}
	vec__push(&maker->outline.items, item);
	return holder;
}

/* A node of the chain that is being gone down: its path, and the branch that it is in. */
struct step {
	u64 path;
	struct holder holder;
};

static void maker__add_tree(struct maker *maker, struct holder row, const struct chains *chains)
{
	const struct item row_item = maker->outline.items.at[row.item];
	CLEANUP(vec__free) VEC(struct step) steps = { 0 };

	vec__push(&steps, { row_item.path, row });
	vec__for_each(node, &chains->nodes) {
		if (node->depth >= steps.len)
			continue;
		steps.len = node->depth + 1;

		struct step above = vec__last(&steps);
		bool branches = !node->depth || node->count.period != node->parent_period;
		u32 indent = maker->outline.items.at[above.holder.item].indent;
		struct item item = {
			.path = path__to_symbol(above.path, chains->hist->profile, node->symbol),
			.kind = branches ? ITEM_BRANCH : ITEM_FRAME,
			.entry = row_item.entry,
			.indent = indent + branches,
			.foldable = branches && node < &vec__last(&chains->nodes) &&
				    node[1].depth > node->depth,
			.open = true,
			.symbol = node->symbol,
			.share = chains__share(chains, node),
		};
		struct holder holder = maker__add(maker, above.holder, item, false);

		if (!branches || vec__last(&maker->outline.items).open)
			vec__push(&steps, { item.path, branches ? holder : above.holder });
	}
}

static void maker__add_whole_chains(struct maker *maker, struct holder row,
				    const struct chains *chains)
{
	struct item item = maker->outline.items.at[row.item];
	OWNED(free) char *text = NULL;
	size_t size;
	struct pen pen = { alloc__check(open_memstream(&text, &size)), TEXT_UNLIMITED };
	char *rest;

	chain_text__print(&pen, chains);
	fclose(pen.out);
	for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		maker__add(maker, row,
			   (struct item){ ++item.path, ITEM_TEXT, item.entry,
					  .indent = item.indent + 1, .text = alloc__string(line) },
			   false);
}

static void maker__add_chains(struct maker *maker, struct holder row, entry_id leaf)
{
	chain_node_vec nodes = sheet__chains(maker->sheet, leaf);
	const struct chains chains = { maker->sheet->hist, { nodes.at, nodes.len } };
	enum chain_style style = maker->sheet->view.chain_style;

	maker->outline.has_chains = true;
	if (style == CHAINS_FLAT || style == CHAINS_FOLDED)
		maker__add_whole_chains(maker, row, &chains);
	else
		maker__add_tree(maker, row, &chains);
}

enum {
	MATCH_HERE_OR_ABOVE = 1,
	MATCH_BELOW = 2,
};

/* By entry. */
static u8 *find_matches(const struct hist *hist, const char *search)
{
	u8 *matches = alloc__zeroed(hist->entries.len, sizeof(*matches));
	struct key_buffer buffer;

	for (entry_id id = ENTRY_ROOT + 1; id < hist->entries.len; id++) {
		const struct entry *entry = &hist->entries.at[id];

		if (matches[entry->parent] & MATCH_HERE_OR_ABOVE) {
			matches[id] |= MATCH_HERE_OR_ABOVE;
		} else if (strcasestr(hist__text(hist, id, entry->level, &buffer), search)) {
			matches[id] |= MATCH_HERE_OR_ABOVE;
			for (entry_id above = entry->parent; above;
			     above = hist->entries.at[above].parent)
				matches[above] |= MATCH_BELOW;
		}
	}
	return matches;
}

struct outline outline__make(struct sheet *sheet, const struct folds *folds, const char *search)
{
	const struct hist *hist = sheet->hist;
	const struct fold *root = table__find(&folds->table, { .path = PATH_ROOT });
	OWNED(free) u8 *matches = search ? find_matches(hist, search) : NULL;
	struct maker maker = { sheet, folds };
	struct holder holders[SORT_MAX_KEYS + 1] = { { NO_ITEM, root ? root->deep_time : 0,
						       root && root->deep_open } };
	u32 deepest = 0;

	vec__for_each(id, &hist->lines) {
		u32 level = sheet->view.hierarchy ? hist->entries.at[*id].level : 0;
		bool leaf = hist__is_leaf(hist, *id);

		if (level > deepest)
			continue;
		deepest = level;
		if (matches && !matches[*id])
			continue;

		struct item item = { sheet->paths[*id],
				     ITEM_ROW,
				     *id,
				     .indent = level,
				     .foldable = !leaf || sheet->has_chains,
				     .open = matches && matches[*id] & MATCH_BELOW };
		/* Opening everything leaves the light rows closed, as the text report does. */
		bool shy =
			item.open || (leaf && sheet__share(sheet, *id) < sheet->view.chain_limit);

		holders[level + 1] = maker__add(&maker, holders[level], item, shy);
		if (!vec__last(&maker.outline.items).open)
			continue;
		if (leaf)
			maker__add_chains(&maker, holders[level + 1], *id);
		else
			deepest++;
	}
	return maker.outline;
}

void outline__free(struct outline *outline)
{
	vec__for_each(item, &outline->items)
		free(item->text);
	vec__free(&outline->items);
}

/* The last column is never cut: the screen scrolls to the rest of it. */
static void put_cell(const struct sheet *sheet, const struct grid_column *column, enum style style,
		     const char *mark, const char *text, struct line *line)
{
	if (column > sheet->table.grid.columns.at)
		line__pad_to(line, STYLE_PLAIN, line->used + GRID_GAP);

	size_t end = line->used + column->width;
	line__text(line, STYLE_DIM, mark);
	if (column->measure)
		line__pad_to(line, style, end - MIN(column->width, text__width(text)));
	if (column->measure || sheet->view.hierarchy ||
	    column == &vec__last(&sheet->table.grid.columns))
		line__text(line, style, text);
	else
		line__field(line, style, text, end - MIN(end, line->used));
}

void outline__put_headers(const struct sheet *sheet, struct line *line)
{
	line__pad_to(line, STYLE_PLAIN, GRID_GAP);
	vec__for_each(column, &sheet->table.grid.columns) {
		if (sheet->view.hierarchy && !column->measure && column->level)
			line__format(line, STYLE_BOLD, " / %s", column->header);
		else
			put_cell(sheet, column, STYLE_BOLD, "", column->header, line);
	}
}

static void put_row(const struct sheet *sheet, const struct item *item, struct line *line)
{
	struct cell cell;

	for (size_t i = 0; i < sheet->table.columns.len; i++) {
		const struct grid_column *column = &sheet->table.grid.columns.at[i];

		if (sheet->view.hierarchy && !column->measure && column->level != item->indent)
			continue;
		column__fill(&sheet->table.columns.at[i], sheet->hist, item->entry, &cell);
		put_cell(sheet, column, style_of(cell.percent), cell.mark, cell.text, line);
	}
}

static void put_frame(const struct profile *profile, const struct item *item, struct line *line)
{
	line__text(line, STYLE_PLAIN, profile__symbol_name(profile, item->symbol));
	if (profile__is_inlined(profile, item->symbol))
		line__text(line, STYLE_DIM, " (inlined)");
	else if (profile__in_kernel(profile, item->symbol))
		line__text(line, STYLE_DIM, " [k]");
}

void outline__put_item(const struct sheet *sheet, const struct item *item, struct line *line)
{
	size_t width = sheet->table.grid.pen.width;
	size_t most =
		MAX(width, BRANCH_WIDTH + MIN_NAME_WIDTH + 20) - BRANCH_WIDTH - MIN_NAME_WIDTH;
	size_t indent = MIN((size_t)item->indent * GRID_INDENT, most);

	/* Where the indent no longer tells the depth, a number does. */
	if (indent < (size_t)item->indent * GRID_INDENT)
		line__format(line, STYLE_DIM, "%*u", (int)indent - 1, item->indent);
	line__pad_to(line, STYLE_PLAIN, indent);
	line__text(line, STYLE_PLAIN, !item->foldable ? "  " : item->open ? "- " : "+ ");
	if (item->kind == ITEM_ROW) {
		put_row(sheet, item, line);
	} else if (item->kind == ITEM_TEXT) {
		line__text(line, STYLE_PLAIN, item->text);
	} else {
		if (item->kind == ITEM_BRANCH)
			line__share(line, item->share);
		line__pad_to(line, STYLE_PLAIN, indent + BRANCH_WIDTH);
		put_frame(sheet->hist->profile, item, line);
	}
}
