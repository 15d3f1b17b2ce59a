#include "ui/tui/flame_screen.h"

#include <inttypes.h>

#include "ui/tui/flames.h"

#include "ui/tui/summary.h"

#define FLAME(screen) SCREEN_AS(struct flame_screen, screen)
/* Narrower boxes have no room for a name. */
#define MIN_NAMED_WIDTH 4
#define CALLERS_IN_SIGHT 2

/*
 * The list's selection is a depth, so the common keys move up and down. The selected box is the
 * one at that depth on the way to `tip`, or beyond it by the heaviest callees.
 */
struct flame_screen {
	struct screen screen;
	struct outlook outlook;
	struct view annotated;
	struct flames *flames;
	u32 tip;
	/* The box that takes the whole width, and those that did before it. */
	u32 zoom;
	u32_vec earlier_zooms;
};

static u32 flame__selection(struct flame_screen *flame)
{
	const struct box *boxes = flame->flames->graph.boxes.at;
	size_t *depth = &flame->screen.list.selected;

	while (boxes[flame->tip].depth < *depth &&
	       flame->tip + 1 < flame->flames->graph.boxes.len &&
	       boxes[flame->tip + 1].parent == flame->tip)
		flame->tip++;

	u32 box = flame->tip;
	while (boxes[box].depth > *depth)
		box = boxes[box].parent;
	*depth = boxes[box].depth;
	return box;
}

static symbol_id flame__symbol(struct flame_screen *flame)
{
	return flames__symbol(flame->flames, flame__selection(flame));
}

static void put_selection(struct flame_screen *flame, struct line *line)
{
	const struct hist *hist = flame->flames->hist;
	const struct profile *profile = hist->profile;
	const struct box *box = &flame->flames->graph.boxes.at[flame__selection(flame)];
	symbol_id symbol = flame__symbol(flame);
	const struct binary *binary = &profile->binaries.at[profile->symbols.at[symbol].binary];

	line__share(line, percent(box->count.period, hist->whole.period));
	line__format(line, STYLE_PLAIN, "  %" PRIu64 " samples  ", box->count.samples);
	line__text(line, STYLE_BOLD, flame_graph__text(&flame->flames->graph, box));
	if (symbol > SYMBOL_INCOMPLETE)
		line__format(line, STYLE_DIM, "  %sin %s",
			     profile__is_inlined(profile, symbol) ? "inlined " : "",
			     profile__text(profile, binary->name));
}

static bool make_head(struct screen *screen, size_t index, struct line *line)
{
	struct flame_screen *flame = FLAME(screen);
	const struct hist *hist = flame->flames->hist;

	if (index == 0) {
		line__text(line, STYLE_PLAIN, "Flame graph. ");
		summary__put_totals(hist, line);
	} else if (index == 1) {
		put_selection(flame, line);
	} else if (index == 2) {
		summary__put_filters(hist, NULL, line);
		if (screen->search)
			line__format(line, STYLE_ACCENT, "%s'%s' is in %.2f%%",
				     line->used ? "; " : "", screen->search,
				     percent(flames__matched_period(flame->flames, screen->search),
					     hist->whole.period));
	}
	return index <= 2;
}

/* Where a place in the graph is on the screen. */
static size_t flame__column(const struct flame_screen *flame, u64 period)
{
	const struct box *zoom = &flame->flames->graph.boxes.at[flame->zoom];
	u64 into = MIN(period - MIN(period, zoom->start), zoom->count.period);
	u64 whole = MAX(zoom->count.period, 1);

	return ((unsigned __int128)into * flame->screen.width + whole / 2) / whole;
}

static enum style flame__style(const struct flame_screen *flame, const struct box *box)
{
	static const enum style styles[] = {
		[FLAME_COMMAND] = STYLE_FLAME_OTHER,   [FLAME_USER] = STYLE_FLAME,
		[FLAME_INLINED] = STYLE_FLAME_INLINED, [FLAME_KERNEL] = STYLE_FLAME_KERNEL,
		[FLAME_UNKNOWN] = STYLE_FLAME_OTHER,
	};

	return flames__matches(flame->flames, box, flame->screen.search)
		       ? STYLE_MATCH
		       : styles[flame_graph__kind(&flame->flames->graph, box)];
}

/* The selected box is a column wide at least, which its neighbours give up. */
static void make_line(struct screen *screen, size_t depth, struct line *line)
{
	struct flame_screen *flame = FLAME(screen);
	const struct box *boxes = flame->flames->graph.boxes.at,
			 *selected = &boxes[flame__selection(flame)];
	size_t selected_at = MIN(flame__column(flame, selected->start), screen->width - 1);

	vec__for_each(id, &flame->flames->levels.at[depth]) {
		const struct box *box = &boxes[*id];
		size_t from = MAX(flame__column(flame, box->start), line->used);
		size_t to = flame__column(flame, box->start + box->count.period);
		enum style style = STYLE_SELECTED;

		if (box == selected) {
			from = selected_at;
			to = MAX(to, from + 1);
		} else if (box < selected && depth == selected->depth) {
			to = MIN(to, selected_at);
		}
		if (to <= from)
			continue;
		if (box != selected)
			style = flame__style(flame, box);
		line__pad_to(line, STYLE_PLAIN, from);
		line__text(line, style, to - from > 1 ? "[" : "|");
		if (to - from >= MIN_NAMED_WIDTH)
			line__field(line, style, flame_graph__text(&flame->flames->graph, box),
				    to - from - 2);
		line__pad_to(line, style, to - 1);
		line__text(line, style, to - from > 1 ? "]" : "");
	}
}

static void flame__select(struct flame_screen *flame, u32 box)
{
	flame->tip = box;
	flame->screen.list.selected = flame->flames->graph.boxes.at[box].depth;
}

/* Among the boxes of its depth that are in the zoom. */
static void step_sideways(struct flame_screen *flame, int step)
{
	u32 box = flame__selection(flame);
	const u32_vec *level = &flame->flames->levels.at[flame->flames->graph.boxes.at[box].depth];
	size_t next = vec__partition_point(each, level, *each < box) + step;

	if (next < level->len && flames__holds(flame->flames, flame->zoom, level->at[next]))
		flame__select(flame, level->at[next]);
}

static void left(struct screen *screen)
{
	step_sideways(FLAME(screen), -1);
}

static void right(struct screen *screen)
{
	step_sideways(FLAME(screen), 1);
}

static void zoom_in(struct screen *screen)
{
	struct flame_screen *flame = FLAME(screen);
	u32 box = flame__selection(flame);

	if (box != flame->zoom)
		vec__push(&flame->earlier_zooms, flame->zoom);
	flame->zoom = box;
	/* Its callees are what there is to see. */
	screen->list.top = screen->list.selected - MIN(screen->list.selected, CALLERS_IN_SIGHT);
}

/* Until it holds the selection. */
static void flame__widen_zoom(struct flame_screen *flame)
{
	while (!flames__holds(flame->flames, flame->zoom, flame->tip))
		flame->zoom = flame->flames->graph.boxes.at[flame->zoom].parent;
}

static bool zoom_out(struct screen *screen)
{
	struct flame_screen *flame = FLAME(screen);

	if (!flame->earlier_zooms.len)
		return false;
	flame->zoom = flame->earlier_zooms.at[--flame->earlier_zooms.len];
	flame__widen_zoom(flame);
	return true;
}

/* See flames__next_match. */
static void flame__find(struct flame_screen *flame, u32 from, bool forwards)
{
	u32 match = flames__next_match(flame->flames, flame->screen.search, from, forwards);

	if (match == BOX_ROOT) {
		browser__say(flame->screen.browser, "No box matches; / searches");
		return;
	}
	flame__select(flame, match);
	flame->screen.list.to_centre = true;
	flame__widen_zoom(flame);
}

static void search(struct screen *screen)
{
	if (screen__ask_search(screen) && screen->search)
		flame__find(FLAME(screen), BOX_ROOT, true);
}

static void next_match(struct screen *screen)
{
	flame__find(FLAME(screen), flame__selection(FLAME(screen)), true);
}

static void previous_match(struct screen *screen)
{
	flame__find(FLAME(screen), flame__selection(FLAME(screen)), false);
}

static void annotate(struct screen *screen)
{
	struct flame_screen *flame = FLAME(screen);

	outlook__open_annotation(&flame->outlook, screen->browser, flame__symbol(flame),
				 &flame->annotated);
}

static void show_callers(struct screen *screen)
{
	outlook__open_neighbours(&FLAME(screen)->outlook, screen->browser,
				 flame__symbol(FLAME(screen)), false);
}

static void show_callees(struct screen *screen)
{
	outlook__open_neighbours(&FLAME(screen)->outlook, screen->browser,
				 flame__symbol(FLAME(screen)), true);
}

static void show_details(struct screen *screen)
{
	summary__open_details(screen, FLAME(screen)->flames->hist, ENTRY_ROOT,
			      flame__symbol(FLAME(screen)));
}

static const struct action actions[] = {
	{ { PRESS_ENTER, '+' }, zoom_in, "zoom to this box; Esc zooms out", "zoom" },
	{ { PRESS_LEFT }, left, "the box to the left; Up is the caller" },
	{ { PRESS_RIGHT }, right, "the box to the right; Down is the heaviest callee" },
	{ { 'a' }, annotate, "annotate this function", "annotate" },
	{ { '<' }, show_callers, "its callers", "callers" },
	{ { '>' }, show_callees, "its callees", "callees" },
	{ { '/' }, search, "search: mark the boxes that have a text", "search" },
	{ { 'n' }, next_match, "the next lighter match" },
	{ { 'N' }, previous_match, "the next heavier match" },
	{ { 'i' }, show_details, "details: its name in full, the ledger" },
	{ { 0 } },
};

static void flame__build(void *context)
{
	struct flame_screen *flame = context;
	struct browser *browser = flame->screen.browser;

	flame->flames =
		flames__new(browser__profile(browser), &flame->outlook.view, flame->outlook.event);
	flame->screen.list.len = flame->flames->levels.len;
}

static void refresh(struct screen *screen)
{
	struct flame_screen *flame = FLAME(screen);
	struct flames *old = flame->flames;

	flame__build(flame);
	flame->tip = flames__find(flame->flames, old, flame->tip);
	flame->zoom = flames__find(flame->flames, old, flame->zoom);
	vec__for_each(zoom, &flame->earlier_zooms)
		*zoom = flames__find(flame->flames, old, *zoom);
	flames__free(old);
	browser__uses(screen->browser, &flame->flames->view);
}

static void free_screen(struct screen *screen)
{
	flames__free(FLAME(screen)->flames);
	vec__free(&FLAME(screen)->earlier_zooms);
	free(FLAME(screen));
}

static const struct screen_type flame_type = {
	.name = "Flame graph",
	.actions = actions,
	.head = make_head,
	.line = make_line,
	.refresh = refresh,
	.free = free_screen,
	.back = zoom_out,
	.own_highlight = true,
};

void flame_screen__open(struct browser *browser, const struct outlook *outlook)
{
	struct flame_screen *flame =
		NEW(struct flame_screen, .screen = { &flame_type, browser }, .outlook = *outlook);

	flame->outlook.view.filter.neighbours.symbol = NULL;
	browser__work_beside(browser, "Merging stacks", flame__build, flame);
	browser__uses(browser, &flame->flames->view);
	browser__push(browser, &flame->screen);
}
