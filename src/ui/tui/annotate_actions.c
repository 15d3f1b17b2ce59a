#include "ui/page_text.h"
#include "ui/tui/annotate.h"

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

void annotate_screen__go_to(struct annotate_screen *self, u32 instruction)
{
	list__centre(&self->screen.list, page__line_of(&self->page, instruction));
}

void annotate_screen__go_to_rank(struct annotate_screen *self, size_t rank)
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
	annotate_screen__go_to_rank(SELF(screen), 0);
}

static void cooler(struct screen *screen)
{
	annotate_screen__go_to_rank(SELF(screen), current_rank(SELF(screen)) + 1);
}

static void hotter(struct screen *screen)
{
	annotate_screen__go_to_rank(SELF(screen),
				    current_rank(SELF(screen)) + SELF(screen)->page.hot.len - 1);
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
	annotate_screen__lay_out(self);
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
	annotate_screen__lay_out(SELF(screen));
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
	annotate_screen__lay_out(SELF(screen));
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
		annotate_screen__leave_for(self, instruction->target);
	} else {
		vec__push(&self->trail, index);
		annotate_screen__go_to(self, target);
	}
}

bool annotate_screen__back(struct screen *screen)
{
	struct annotate_screen *self = SELF(screen);

	if (!self->trail.len)
		return false;
	annotate_screen__go_to(self, self->trail.at[--self->trail.len]);
	return true;
}

const struct action annotate_actions[] = {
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
