#include "ui/tui/annotate_screen.h"

#include "ui/page_text.h"

struct annotate_screen {
	struct screen screen;
	struct annotate_setup setup;
	struct annotation *annotation;
	struct page page;
	/* The place among the hot lines of the one that was last gone to. */
	size_t rank;
	/* The instructions from which jumps have been followed. */
	u32_vec trail;
	/* It was reached from another function. */
	bool called;
};

#define SELF(screen) SCREEN_AS(struct annotate_screen, screen)

static const struct screen_type annotate_type;

static void put_piece(void *line, enum tone tone, double share, const char *text)
{
	static const enum style styles[TONES] = {
		[TONE_FAINT] = STYLE_DIM,
		[TONE_SOURCE] = STYLE_ACCENT,
		[TONE_STRONG] = STYLE_BOLD,
		[TONE_WARNING] = STYLE_WARNING,
	};

	line__text(line, tone == TONE_PLAIN ? style_of(share) : styles[tone], text);
}

static struct scribe scribe_for(const struct screen *screen, struct line *line)
{
	return (struct scribe){ put_piece, line, true, screen->list.selected };
}

/* The instruction of the selected line, or else the nearest after or before it. */
static u32 selected_instruction(const struct annotate_screen *self)
{
	const struct page_line *lines = self->page.lines.at;
	size_t at = self->screen.list.selected;

	while (lines[at].instruction == LISTING_NOWHERE && at + 1 < self->page.lines.len)
		at++;
	while (lines[at].instruction == LISTING_NOWHERE)
		at--;
	return lines[at].instruction;
}

/* The one line that tells most about the source. */
static void put_source_state(const struct annotate_screen *self, struct line *line)
{
	OWNED(free) char *lack = annotation__lack(self->annotation);
	u32 instruction = self->page.lines.at[self->screen.list.selected].instruction;
	struct scribe scribe = scribe_for(&self->screen, line);

	if (lack)
		line__text(line, STYLE_DIM, lack);
	else if (instruction != LISTING_NOWHERE)
		page__write_origin(&self->page, instruction, &scribe);
}

static bool make_head(struct screen *screen, size_t index, struct line *line)
{
	const struct annotate_screen *self = SELF(screen);
	const struct subject *subject = &self->annotation->subject;
	CLEANUP(string_vec__free) string_vec warnings = { 0 };
	struct scribe scribe = scribe_for(screen, line);

	annotation__warnings(self->annotation, &warnings);

	size_t columns_at = warnings.len ? 4 : 3;
	if (index == 0) {
		line__format(line, STYLE_PLAIN, "%s in %s", subject->name, subject->path);
	} else if (index == 1) {
		OWNED(free) char *totals = annotation__totals(self->annotation);

		line__text(line, STYLE_PLAIN, totals);
	} else if (index == columns_at) {
		page__write_columns(&self->page, &scribe);
	} else if (index == columns_at - 1) {
		put_source_state(self, line);
	} else if (index < columns_at) {
		vec__for_each(warning, &warnings)
			line__format(line, STYLE_WARNING, "%s%s", line->used ? "; " : "", *warning);
	}
	return index <= columns_at;
}

static void make_line(struct screen *screen, size_t index, struct line *line)
{
	struct scribe scribe = scribe_for(screen, line);

	page__write_line(&SELF(screen)->page, index, &scribe);
}

static void lay_out(struct annotate_screen *self)
{
	page__free(&self->page);
	page__init(&self->page, self->annotation, self->setup.style);
	self->screen.list.len = self->page.lines.len;
}

static void go_to(struct annotate_screen *self, u32 instruction)
{
	list__centre(&self->screen.list, page__line_of(&self->page, instruction));
}

static void go_to_rank(struct annotate_screen *self, size_t rank)
{
	if (!self->page.hot.len) {
		browser__say(self->screen.browser, "No samples fell here");
		return;
	}
	self->rank = rank % self->page.hot.len;
	list__centre(&self->screen.list, self->page.hot.at[self->rank]);
}

static size_t current_rank(const struct annotate_screen *self)
{
	vec__for_each(line, &self->page.hot) {
		if (*line == self->screen.list.selected)
			return line - self->page.hot.at;
	}
	return self->rank;
}

static void hottest(struct screen *screen)
{
	go_to_rank(SELF(screen), 0);
}

static void cooler(struct screen *screen)
{
	go_to_rank(SELF(screen), current_rank(SELF(screen)) + 1);
}

static void hotter(struct screen *screen)
{
	go_to_rank(SELF(screen), current_rank(SELF(screen)) + SELF(screen)->page.hot.len - 1);
}

/* The hottest instruction whose innermost line is the selected one. */
static u32 hottest_of_line(const struct annotate_screen *self)
{
	const struct annotation *annotation = self->annotation;
	const struct listing *listing = annotation->listing;
	const struct page_line *line = &self->page.lines.at[self->screen.list.selected];
	u32 best = selected_instruction(self);

	for (u32 i = 0; line->kind == PAGE_SOURCE && i < listing->instructions.len; i++) {
		const struct origin *origin = listing__origin(listing, i);

		if (origin->file == line->file && origin->line == line->line &&
		    annotation->counts[i].period > annotation->counts[best].period)
			best = i;
	}
	return best;
}

/* For a change of the lines: the same code stays selected, and in its place. */
static void toggle_lines(struct annotate_screen *self, bool *choice)
{
	u32 instruction = hottest_of_line(self);

	if (!self->annotation->lines.len) {
		OWNED(free) char *lack = annotation__lack(self->annotation);

		browser__say(self->screen.browser, "%s", lack);
		return;
	}
	*choice = !*choice;
	lay_out(self);
	list__follow(&self->screen.list, page__line_of(&self->page, instruction));
}

static void toggle_source_only(struct screen *screen)
{
	toggle_lines(SELF(screen), &SELF(screen)->setup.style.source_only);
}

static void toggle_source(struct screen *screen)
{
	struct page_style *style = &SELF(screen)->setup.style;

	toggle_lines(SELF(screen), style->source_only ? &style->source_only : &style->no_source);
}

static void toggle(struct screen *screen, bool *choice)
{
	*choice = !*choice;
	lay_out(SELF(screen));
}

static void toggle_line_numbers(struct screen *screen)
{
	toggle(screen, &SELF(screen)->setup.style.no_line_numbers);
}

static void toggle_addresses(struct screen *screen)
{
	toggle(screen, &SELF(screen)->setup.style.offsets);
}

static void toggle_bytes(struct screen *screen)
{
	toggle(screen, &SELF(screen)->setup.style.bytes);
}

static void toggle_global(struct screen *screen)
{
	struct page_style *style = &SELF(screen)->setup.style;

	toggle(screen, &style->global);
	browser__say(screen->browser, "Shares are of %s",
		     style->global ? "all samples" : "this function");
}

static void next_measure(struct screen *screen)
{
	enum measure *measure = &SELF(screen)->setup.style.measure;

	*measure = (*measure + 1) % MEASURES;
	lay_out(SELF(screen));
}

static struct selection selection_of(const struct browser *browser,
				     const struct annotate_setup *setup)
{
	return (struct selection){ browser__profile(browser), setup->view, setup->event };
}

/* Annotating `symbol`; or where `from` leads at `address`. */
struct opening {
	struct selection selection;
	const struct annotator *annotator;
	symbol_id symbol;
	const struct annotation *from;
	u64 address;
	struct annotation *result;
	struct error *error;
};

static void open_annotation(void *context)
{
	struct opening *opening = context;
	CLEANUP(leaves__free) struct leaves leaves;

	leaves__init(&leaves, opening->selection);
	opening->error = opening->from
				 ? annotator__follow(opening->annotator, &leaves, opening->from,
						     &opening->address, &opening->result)
				 : annotator__open(opening->annotator, &leaves, opening->symbol,
						   &opening->result);
}

static struct annotate_screen *push(struct browser *browser, const struct annotate_setup *setup,
				    struct annotation *annotation)
{
	struct annotate_screen *self = NEW(struct annotate_screen, .screen.type = &annotate_type,
					   .setup = *setup, .annotation = annotation);

	lay_out(self);
	browser__push(browser, &self->screen);
	if (self->page.hot.len)
		go_to_rank(self, 0);
	else
		go_to(self, 0);
	return self;
}

static void leave_for(struct annotate_screen *self, u64 address)
{
	struct browser *browser = self->screen.browser;
	struct opening opening = { selection_of(browser, &self->setup), &self->setup.annotator,
				   .from = self->annotation, .address = address };

	browser__work(browser, "Reading the code", open_annotation, &opening);
	if (browser__failed(browser, opening.error))
		return;

	struct annotate_screen *next = push(browser, &self->setup, opening.result);
	const struct listing *listing = opening.result->listing;
	u32 entry = listing__find(listing, opening.address);
	next->called = true;
	if (opening.address != listing->start && entry != LISTING_NOWHERE)
		go_to(next, entry);
}

static void follow(struct screen *screen)
{
	struct annotate_screen *self = SELF(screen);
	const struct listing *listing = self->annotation->listing;
	u32 index = selected_instruction(self);
	const struct instruction *instruction = &listing->instructions.at[index];
	u32 target = listing__find(listing, instruction->target);

	if (self->page.style.source_only) {
		toggle_source_only(screen);
	} else if (instruction->flow == FLOW_RETURN && self->called) {
		browser__pop(screen->browser);
	} else if (instruction->flow == FLOW_NONE || instruction->flow == FLOW_RETURN) {
		browser__say(screen->browser,
			     "Enter follows a jump or a call, and this is neither");
	} else if (!instruction->target) {
		browser__say(screen->browser, "Where this leads is known only when it runs");
	} else if (target == LISTING_NOWHERE) {
		leave_for(self, instruction->target);
	} else {
		vec__push(&self->trail, index);
		go_to(self, target);
	}
}

static bool back(struct screen *screen)
{
	struct annotate_screen *self = SELF(screen);

	if (!self->trail.len)
		return false;
	go_to(self, self->trail.at[--self->trail.len]);
	return true;
}

static void refresh(struct screen *screen, const struct profile *old __unused_arg)
{
	struct annotate_screen *self = SELF(screen);
	CLEANUP(leaves__free) struct leaves leaves;

	leaves__init(&leaves, selection_of(screen->browser, &self->setup));
	annotation__count(self->annotation, &leaves);
	lay_out(self);
}

static void free_screen(struct screen *screen)
{
	struct annotate_screen *self = SELF(screen);

	vec__free(&self->trail);
	page__free(&self->page);
	annotation__free(self->annotation);
	free(self);
}

static const struct action actions[] = {
	{ { PRESS_TAB }, cooler, "the next hot line, going from the hottest down", "next hot" },
	{ { PRESS_BACK_TAB }, hotter, "the hot line before" },
	{ { 'H' }, hottest, "the hottest line", "hottest" },
	{ { PRESS_ENTER }, follow, "follow a jump or a call; Esc comes back", "follow" },
	{ { 's' }, toggle_source, "show or hide the source", "source" },
	{ { 'S' },
	  toggle_source_only,
	  "only the source, with a total for each line",
	  "source only" },
	{ { 'k' }, toggle_line_numbers, "show or hide line numbers" },
	{ { 'o' }, toggle_addresses, "addresses, or offsets in the function" },
	{ { 'b' }, toggle_bytes, "show or hide the bytes of instructions" },
	{ { 't' }, next_measure, "shares, periods or samples", "counts" },
	{ { 'p' }, toggle_global, "shares of this function, or of all samples" },
	{ { 0 } },
};

static const struct screen_type annotate_type = {
	.name = "Annotation",
	.actions = actions,
	.head = make_head,
	.line = make_line,
	.refresh = refresh,
	.free = free_screen,
	.back = back,
	.has_columns = true,
};

void annotate_screen__push(struct browser *browser, const struct annotate_setup *setup,
			   struct annotation *annotation, const char *inlined)
{
	struct annotate_screen *self = push(browser, setup, annotation);

	for (size_t rank = 0; inlined && rank < self->page.hot.len; rank++) {
		if (listing__is_inside(annotation->listing,
				       self->page.lines.at[self->page.hot.at[rank]].instruction,
				       inlined)) {
			go_to_rank(self, rank);
			return;
		}
	}
}

struct error *annotate_screen__open(struct browser *browser, const struct view *view,
				    event_id event, symbol_id symbol, struct finder *finder)
{
	const struct profile *profile = browser__profile(browser);
	struct annotate_setup setup = { view, event, { finder } };
	struct opening opening = { selection_of(browser, &setup), &setup.annotator, symbol };

	browser__work(browser, "Reading the code", open_annotation, &opening);
	TRY(opening.error);
	annotate_screen__push(browser, &setup, opening.result,
			      profile__is_inlined(profile, symbol)
				      ? profile__symbol_name(profile, symbol)
				      : NULL);
	return NULL;
}
