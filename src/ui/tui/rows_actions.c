#include "base/parse.h"
#include "ui/tui/flame_screen.h"
#include "ui/tui/rows.h"
#include "ui/tui/summary.h"

#define ROWS(screen) SCREEN_AS(struct rows, screen)

/* What the selected line is of, or mostly of. All is unknown if there is none. */
struct subject {
	const struct profile *profile;
	symbol_id symbol;
	const struct context *context;
};

static symbol_id rows__symbol(const struct rows *rows)
{
	const struct item *item = rows__selection(rows);

	if (!item)
		return SYMBOL_UNKNOWN;
	return item->kind == ITEM_BRANCH || item->kind == ITEM_FRAME
		       ? item->symbol
		       : sheet__main_symbol(rows->sheet, item->entry);
}

static struct subject rows__subject(const struct rows *rows)
{
	const struct profile *profile = rows->sheet->hist->profile;
	const struct item *item = rows__selection(rows);
	context_id context = item ? sheet__main_context(rows->sheet, item->entry) : CONTEXT_UNKNOWN;

	return (struct subject){ profile, rows__symbol(rows), &profile->contexts.at[context] };
}

/* The zoom of a kind to a subject. Its name is the profile's. */
static struct zoom subject__zoom(const struct subject *subject, enum zoom_kind kind)
{
	const struct profile *profile = subject->profile;
	const struct thread *thread = &profile->threads.at[subject->context->thread];
	const struct process *process = &profile->processes.at[thread->process];
	const struct {
		string_id name;
		u32 id;
	} ways[ZOOM_KINDS] = {
		[ZOOM_THREAD] = { thread->name, thread->tid },
		[ZOOM_PROCESS] = { process->name, process->pid },
		[ZOOM_COMMAND] = { subject->context->comm },
		[ZOOM_BINARY] = { profile->binaries.at[profile->symbols.at[subject->symbol].binary]
					  .name },
	};

	return (struct zoom){ .name = (char *)profile__text(profile, ways[kind].name),
			      ways[kind].id };
}

static void toggle_zoom(struct screen *screen, enum zoom_kind kind)
{
	struct rows *rows = ROWS(screen);
	const struct item *item = rows__selection(rows);
	struct zoom *zoom = &rows->zooms[kind];

	if (zoom->time) {
		zoom->time = 0;
		rows__regroup(rows, zoom->from);
	} else if (item || kind == ZOOM_KERNEL) {
		struct subject subject = rows__subject(rows);
		struct zoom wanted = subject__zoom(&subject, kind);

		free(zoom->name);
		*zoom = (struct zoom){ ++rows->zoom_time, alloc__string(wanted.name), wanted.id,
				       item ? item->path : 0 };
		rows__regroup(rows, 0);
	}
}

static void zoom_binary(struct screen *screen)
{
	toggle_zoom(screen, ZOOM_BINARY);
}

static void zoom_thread(struct screen *screen)
{
	toggle_zoom(screen, ZOOM_THREAD);
}

static void zoom_kernel(struct screen *screen)
{
	toggle_zoom(screen, ZOOM_KERNEL);
}

static void annotate(struct screen *screen)
{
	struct outlook outlook = rows__outlook(ROWS(screen));

	outlook__open_annotation(&outlook, screen->browser, rows__symbol(ROWS(screen)),
				 &ROWS(screen)->annotated);
}

static void show_callers(struct screen *screen)
{
	struct outlook outlook = rows__outlook(ROWS(screen));

	outlook__open_neighbours(&outlook, screen->browser, rows__symbol(ROWS(screen)), false);
}

static void show_callees(struct screen *screen)
{
	struct outlook outlook = rows__outlook(ROWS(screen));

	outlook__open_neighbours(&outlook, screen->browser, rows__symbol(ROWS(screen)), true);
}

static void show_flames(struct screen *screen)
{
	struct outlook outlook = rows__outlook(ROWS(screen));

	flame_screen__open(screen->browser, &outlook);
}

static void show_details(struct screen *screen)
{
	const struct item *item = rows__selection(ROWS(screen));

	summary__open_details(screen, ROWS(screen)->sheet->hist, item ? item->entry : ENTRY_ROOT,
			      rows__symbol(ROWS(screen)));
}

/* On a line that holds nothing, it is the one around it that closes. */
static void toggle_fold(struct rows *rows, bool deep)
{
	const struct item *item = rows__selection(rows);

	if (!item)
		return;
	if (!item->foldable)
		item = item->parent == NO_ITEM ? NULL : &rows->outline.items.at[item->parent];
	if (!item) {
		browser__say(rows->screen.browser, "There are no call chains here");
		return;
	}
	folds__set(&rows->folds, item->path, !item->open, deep && !item->open);
	rows__refold(rows);
}

static void fold(struct screen *screen)
{
	toggle_fold(ROWS(screen), false);
}

static void fold_deeply(struct screen *screen)
{
	toggle_fold(ROWS(screen), true);
}

static void close_all(struct screen *screen)
{
	table__free(&ROWS(screen)->folds.table);
	rows__refold(ROWS(screen));
}

static void open_all(struct screen *screen)
{
	folds__set(&ROWS(screen)->folds, PATH_ROOT, true, true);
	rows__refold(ROWS(screen));
}

static char *describe_zoom(const struct rows *rows, const struct subject *subject,
			   enum zoom_kind kind)
{
	static const char *const nouns[] = { "thread", "process", "command", "binary",
					     "the kernel" };
	bool out = rows->zooms[kind].time;
	struct zoom zoom = out ? rows->zooms[kind] : subject__zoom(subject, kind);
	const char *way = out ? "out of" : "to";

	if (kind == ZOOM_THREAD || kind == ZOOM_PROCESS)
		return alloc__format("Zoom %s %s %d:%s", way, nouns[kind], (int)zoom.id, zoom.name);
	return alloc__format("Zoom %s %s %s", way, nouns[kind], zoom.name);
}

static void show_menu(struct screen *screen)
{
	static const struct {
		const char *label;
		void (*run)(struct screen *screen);
	} of_function[] = {
		{ "Annotate", annotate },
		{ "Callers of", show_callers },
		{ "Callees of", show_callees },
		{ "Details of", show_details },
	};
	struct subject subject = rows__subject(ROWS(screen));
	CLEANUP(string_vec__free) string_vec items = { 0 };

	if (!rows__selection(ROWS(screen)))
		return;
	array__for_each(each, of_function)
		vec__push(&items,
			  alloc__format("%s %s", each->label,
					profile__symbol_name(subject.profile, subject.symbol)));
	for (enum zoom_kind kind = 0; kind < ZOOM_KINDS; kind++)
		vec__push(&items, describe_zoom(ROWS(screen), &subject, kind));

	int choice = browser__menu(screen->browser, &items);
	if (choice >= (int)ARRAY_SIZE(of_function))
		toggle_zoom(screen, choice - ARRAY_SIZE(of_function));
	else if (choice >= 0)
		of_function[choice].run(screen);
}

static void toggle(struct screen *screen, bool *choice)
{
	*choice = !*choice;
	rows__regroup(ROWS(screen), 0);
}

static void toggle_hierarchy(struct screen *screen)
{
	toggle(screen, &ROWS(screen)->outlook.view.hierarchy);
}

static void toggle_children(struct screen *screen)
{
	toggle(screen, &ROWS(screen)->outlook.view.children);
}

static void toggle_relative(struct screen *screen)
{
	toggle(screen, &ROWS(screen)->outlook.view.relative);
}

static void ask_limit(struct screen *screen)
{
	OWNED(free) char *text = browser__prompt(screen->browser, "Hide rows below (%)");
	double limit = 0;

	if (!text)
		return;
	text[strcspn(text, "%")] = '\0';
	if (*text && browser__failed(screen->browser, parse__real(text, 0, 100, &limit)))
		return;
	ROWS(screen)->outlook.view.row_limit = limit;
	rows__regroup(ROWS(screen), 0);
}

static void ask_keys(struct screen *screen)
{
	struct outlook *outlook = &ROWS(screen)->outlook;
	const struct sort_order *order = &outlook->view.order;
	CLEANUP(line__free) struct line now = { 0 };

	for (size_t level = 0; level < order->len; level++)
		line__format(&now, STYLE_PLAIN, "%s%s", level ? "," : "",
			     order->levels[level].spelling);

	OWNED(free) char *label = alloc__format("Sort keys (now %s)", line__string(&now));
	OWNED(free) char *text = browser__prompt(screen->browser, label);
	if (!text || !*text)
		return;

	OWNED(free)
	char *keys = alloc__format("%s,%s", *text == '+' ? line__string(&now) : "",
				   text + (*text == '+'));
	if (!browser__failed(screen->browser,
			     outlook->setup->sort(outlook->setup->context,
						  browser__profile(screen->browser), keys,
						  &outlook->view)))
		rows__regroup(ROWS(screen), 0);
}

static void search(struct screen *screen)
{
	if (!screen__ask_search(screen))
		return;
	rows__refold(ROWS(screen));

	/* In a hierarchy, the first lines only lead to a match. */
	screen->list.selected = screen->list.top = 0;
	while (screen->search && screen->list.selected + 1 < screen->list.len &&
	       rows__selection(ROWS(screen))->open &&
	       rows__selection(ROWS(screen))[1].kind == ITEM_ROW)
		screen->list.selected++;
}

static void step_event(struct screen *screen, bool forwards)
{
	size_t count = browser__profile(screen->browser)->events.len;
	event_id *event = &ROWS(screen)->outlook.event;

	if (count == 1) {
		browser__say(screen->browser, "There is no other event");
		return;
	}
	*event = (*event + (forwards ? 1 : count - 1)) % count;
	rows__regroup(ROWS(screen), 0);
}

static void next_event(struct screen *screen)
{
	step_event(screen, true);
}

static void previous_event(struct screen *screen)
{
	step_event(screen, false);
}

const struct action rows_actions[] = {
	{ { PRESS_ENTER, 'm' }, show_menu, "the menu of what can be done with this line", "menu" },
	{ { 'a' }, annotate, "annotate this function", "annotate" },
	{ { '+', '-' }, fold, "unfold or fold this line", "fold" },
	{ { 'e' }, fold_deeply, "unfold it with all that is in it, or fold it" },
	{ { 'E' }, open_all, "unfold all" },
	{ { 'C' }, close_all, "fold all" },
	{ { '<' }, show_callers, "the callers of this function", "callers" },
	{ { '>' }, show_callees, "its callees" },
	{ { 'g' }, show_flames, "the flame graph", "flames" },
	{ { 'd' }, zoom_binary, "zoom to this binary, or back out" },
	{ { 't' }, zoom_thread, "zoom to this thread, or back out" },
	{ { 'k' }, zoom_kernel, "zoom to the kernel, or back out" },
	{ { '/' }, search, "search: keep the rows that have a text", "search" },
	{ { 's' }, ask_keys, "change the sort keys; +KEY adds one", "sort" },
	{ { 'H' }, toggle_hierarchy, "hierarchy on or off", "hierarchy" },
	{ { 'c' },
	  toggle_children,
	  "children on or off: count a sample in all its callers",
	  "children" },
	{ { 'F' }, toggle_relative, "shares relative to what the filters show, or of all" },
	{ { 'L' }, ask_limit, "limit: hide the rows below a share" },
	{ { PRESS_TAB }, next_event, "the next event" },
	{ { PRESS_BACK_TAB }, previous_event, "the event before" },
	{ { 'i' }, show_details, "details: names in full, the whole ledger, the machine" },
	{ { 0 } },
};
