#include "ui/tui/annotate_screen.h"
#include "ui/tui/live.h"
#include "ui/tui/rows.h"
#include "ui/tui/summary.h"

struct outlook rows__outlook(struct rows *rows)
{
	struct outlook outlook = rows->outlook;
	struct filter *filter = &outlook.view.filter;
	struct zoom *zooms = rows->zooms;

	if (zooms[ZOOM_THREAD].time)
		filter->tids = (u32_vec){ &zooms[ZOOM_THREAD].id, 1 };
	if (zooms[ZOOM_PROCESS].time)
		filter->pids = (u32_vec){ &zooms[ZOOM_PROCESS].id, 1 };
	if (zooms[ZOOM_COMMAND].time)
		filter->comms = (string_vec){ &zooms[ZOOM_COMMAND].name, 1 };
	if (zooms[ZOOM_BINARY].time)
		filter->dsos = (string_vec){ &zooms[ZOOM_BINARY].name, 1 };
	filter->kernel_only |= zooms[ZOOM_KERNEL].time;

	if (outlook.view.chain_style == CHAINS_NONE)
		outlook.view.chain_style = CHAINS_GRAPH;
	if (filter->neighbours.symbol || !outlook.setup->chain_order_fixed)
		outlook.view.chain_order = view__usual_chain_order(&outlook.view);
	return outlook;
}

const struct item *rows__selection(const struct rows *rows)
{
	size_t index = rows->screen.list.selected;

	return index < rows->outline.items.len ? &rows->outline.items.at[index] : NULL;
}

/* A new outline, and a new sheet for it unless `sheet` is set. It is made beside the old. */
struct remake {
	struct rows *rows;
	const struct profile *profile;
	struct sheet *sheet;
	struct outline outline;
};

static void remake__run(void *context)
{
	struct remake *remake = context;
	struct outlook outlook = rows__outlook(remake->rows);

	if (!remake->sheet)
		remake->sheet = sheet__new(remake->profile, outlook.setup->digest, &outlook.view,
					   outlook.event, outlook.setup->columns);
	remake->outline =
		outline__make(remake->sheet, &remake->rows->folds, remake->rows->screen.search);
}

/* The index in `outline` of the line with that path; or NO_ITEM. */
static u32 outline__find(const struct outline *outline, u64 path)
{
	vec__for_each(item, &outline->items) {
		if (item->path == path)
			return item - outline->items.at;
	}
	return NO_ITEM;
}

/* Where the selected line is in `outline`, or else the nearest of those that hold it. */
static u32 rows__find_selection(const struct rows *rows, const struct outline *outline)
{
	const struct item *item = rows__selection(rows);
	u32 found = NO_ITEM;

	for (; item && item->kind != ITEM_ROW && found == NO_ITEM;
	     item = &rows->outline.items.at[item->parent])
		found = outline__find(outline, item->path);
	for (entry_id id = item ? item->entry : ENTRY_ROOT; id != ENTRY_ROOT && found == NO_ITEM;
	     id = rows->sheet->hist->entries.at[id].parent)
		found = outline__find(outline, rows->sheet->paths[id]);
	return found;
}

/* Chains are worth their DWARF only while some are in sight. */
static void rows__tell_feed(const struct rows *rows)
{
	struct view view = rows->sheet->view;

	if (!rows->outline.has_chains)
		view.chain_style = CHAINS_NONE;
	browser__uses(rows->screen.browser, &view);
}

static void rows__adopt(struct rows *rows, struct remake *remake, size_t selected)
{
	struct list *list = &rows->screen.list;
	bool from_the_top = !list->top;

	if (remake->sheet != rows->sheet)
		sheet__free(rows->sheet);
	outline__free(&rows->outline);
	rows->sheet = remake->sheet;
	rows->outline = remake->outline;

	/* The heaviest rows stay in sight for as long as the selection lets them. */
	list->len = rows->outline.items.len;
	list__follow(list, selected);
	list->top = from_the_top ? 0 : list->top;
	list__move(list, 0);
	rows__tell_feed(rows);
}

static void rows__remake(struct rows *rows, struct sheet *sheet, u64 wanted)
{
	struct browser *browser = rows->screen.browser;
	struct remake remake = { rows, browser__profile(browser), sheet };

	browser__work_beside(browser, sheet ? "Merging call chains" : "Sorting", remake__run,
			     &remake);

	u32 found = wanted ? outline__find(&remake.outline, wanted) : NO_ITEM;
	if (found == NO_ITEM)
		found = rows__find_selection(rows, &remake.outline);
	rows__adopt(rows, &remake, found == NO_ITEM ? 0 : found);
}

void rows__regroup(struct rows *rows, u64 wanted)
{
	rows__remake(rows, NULL, wanted);
}

void rows__refold(struct rows *rows)
{
	rows__remake(rows, rows->sheet, 0);
}

static void refresh(struct screen *screen)
{
	struct rows *rows = SCREEN_AS(struct rows, screen);
	struct remake remake = { rows, browser__profile(screen->browser) };

	remake__run(&remake);

	/* Until the user has taken to a row, the selection is on whichever is the heaviest. */
	u32 found = screen->touched ? rows__find_selection(rows, &remake.outline) : 0;
	rows__adopt(rows, &remake, found == NO_ITEM ? screen->list.selected : found);
}

static void put_emptiness(const struct rows *rows, struct line *line)
{
	const struct hist *hist = rows->sheet->hist;
	const struct live *live = browser__live(rows->screen.browser);

	if (rows->outline.items.len)
		return;
	if (hist->profile->rows.len && (hist->whole.samples || hist->view->relative))
		line__text(line, STYLE_WARNING, "No rows pass the filters.");
	else
		line__text(line, STYLE_WARNING,
			   live && !live->news.ending ? "Waiting for samples."
						      : "There are no samples.");
}

static bool make_head(struct screen *screen, size_t index, struct line *line)
{
	struct rows *rows = SCREEN_AS(struct rows, screen);
	const struct hist *hist = rows->sheet->hist;
	size_t count = 0;

	sheet__lay_out(rows->sheet, screen->width);
	/* A part that has nothing to say takes no line. */
	for (int part = 0; part < 6; part++) {
		line__clear(line);
		if (part == 0)
			summary__put_totals(hist, line);
		else if (part == 1)
			summary__put_ledger(hist, line);
		else if (part == 2)
			summary__put_warning(hist->profile, line);
		else if (part == 3)
			summary__put_filters(hist, screen->search, line);
		else if (part == 4)
			put_emptiness(rows, line);
		else
			outline__put_headers(rows->sheet, line);
		if (line->used && count++ == index)
			return true;
	}
	return false;
}

static void make_line(struct screen *screen, size_t index, struct line *line)
{
	struct rows *rows = SCREEN_AS(struct rows, screen);

	outline__put_item(rows->sheet, &rows->outline.items.at[index], line);
}

/* Ends the search, or else the last zoom. */
static bool back(struct screen *screen)
{
	struct rows *rows = SCREEN_AS(struct rows, screen);
	struct zoom *last = rows->zooms;

	if (screen->search) {
		free(TAKE(screen->search));
		rows__refold(rows);
		return true;
	}
	array__for_each(zoom, rows->zooms)
		last = zoom->time > last->time ? zoom : last;
	if (!last->time)
		return false;
	last->time = 0;
	rows__regroup(rows, last->from);
	return true;
}

static void free_screen(struct screen *screen)
{
	struct rows *rows = SCREEN_AS(struct rows, screen);

	array__for_each(zoom, rows->zooms)
		free(zoom->name);
	table__free(&rows->folds.table);
	outline__free(&rows->outline);
	sheet__free(rows->sheet);
	free(rows->neighbours_of);
	free(rows);
}

static const struct screen_type rows_type = {
	.name = "Rows",
	.actions = rows_actions,
	.head = make_head,
	.line = make_line,
	.refresh = refresh,
	.free = free_screen,
	.back = back,
	.has_columns = true,
};

void rows_screen__open(struct browser *browser, const struct outlook *outlook)
{
	struct rows *rows =
		NEW(struct rows, .screen = { &rows_type, browser }, .outlook = *outlook);
	struct neighbours *neighbours = &rows->outlook.view.filter.neighbours;

	if (neighbours->symbol)
		neighbours->symbol = rows->neighbours_of = alloc__string(neighbours->symbol);
	rows__regroup(rows, 0);
	browser__push(browser, &rows->screen);
}

static bool is_function(struct browser *browser, symbol_id symbol)
{
	if (symbol > SYMBOL_INCOMPLETE)
		return true;
	browser__say(browser, "No known function is selected");
	return false;
}

void outlook__open_neighbours(const struct outlook *outlook, struct browser *browser,
			      symbol_id symbol, bool callees)
{
	struct outlook next = *outlook;
	struct view *view = &next.view;

	if (!is_function(browser, symbol))
		return;
	view->filter.neighbours =
		(struct neighbours){ profile__symbol_name(browser__profile(browser), symbol),
				     callees };
	view->hierarchy = view->children = false;
	view->filter.no_branches = true;
	view->order = (struct sort_order){ 0 };
	if (!browser__failed(browser, sort_order__add(&view->order, "dso,symbol")))
		rows_screen__open(browser, &next);
}

void outlook__open_annotation(const struct outlook *outlook, struct browser *browser,
			      symbol_id symbol, struct view *kept)
{
	*kept = outlook->view;
	/* A caller's own samples are not among those of the function that it calls. */
	if (!kept->filter.neighbours.callees)
		kept->filter.neighbours.symbol = NULL;
	if (is_function(browser, symbol))
		browser__failed(browser, annotate_screen__open(browser, kept, outlook->event,
							       symbol, outlook->setup->annotator));
}
