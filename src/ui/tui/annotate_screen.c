#include "ui/tui/annotate_screen.h"

#include "ui/page_text.h"
#include "ui/tui/annotate.h"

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

/* Where the selected instruction comes from, or why that is not known. */
static void put_source_state(const struct annotate_screen *self, struct line *line)
{
	OWNED(free) char *lack = annotation__lack(self->annotation);
	u32 instruction = self->page.lines.at[self->screen.list.selected].instruction;
	struct scribe scribe = scribe_for(&self->screen, line);

	if (!self->annotation->listing->files.len)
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

void annotate_screen__lay_out(struct annotate_screen *self)
{
	page__free(&self->page);
	page__init(&self->page, self->annotation, self->setup.style);
	self->screen.list.len = self->page.lines.len;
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
	struct annotate_screen *self = NEW(
		struct annotate_screen, .screen = { .type = &annotate_type, .list.overhang = true },
		.setup = *setup, .annotation = annotation);

	annotate_screen__lay_out(self);
	browser__push(browser, &self->screen);
	if (self->page.hot.len)
		annotate_screen__go_to_rank(self, 0);
	else
		annotate_screen__go_to(self, 0);
	return self;
}

void annotate_screen__leave_for(struct annotate_screen *self, u64 address)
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
		annotate_screen__go_to(next, entry);
}

static void refresh(struct screen *screen)
{
	struct annotate_screen *self = SELF(screen);
	CLEANUP(leaves__free) struct leaves leaves;

	leaves__init(&leaves, selection_of(screen->browser, &self->setup));
	annotation__count(self->annotation, &leaves);
	annotate_screen__lay_out(self);
}

static void free_screen(struct screen *screen)
{
	struct annotate_screen *self = SELF(screen);

	vec__free(&self->trail);
	page__free(&self->page);
	annotation__free(self->annotation);
	free(self);
}

static const struct screen_type annotate_type = {
	.name = "Annotation",
	.actions = annotate_actions,
	.head = make_head,
	.line = make_line,
	.refresh = refresh,
	.free = free_screen,
	.back = annotate_screen__back,
	.has_columns = true,
};

void annotate_screen__push(struct browser *browser, const struct annotate_setup *setup,
			   struct annotation *annotation, const char *inlined)
{
	struct annotate_screen *self = push(browser, setup, annotation);
	OWNED(free) char *lack = annotation__lack(annotation);

	if (lack && annotation->listing->files.len)
		browser__say(browser, "%s", lack);

	for (size_t rank = 0; inlined && rank < self->page.hot.len; rank++) {
		if (listing__is_inside(annotation->listing,
				       self->page.lines.at[self->page.hot.at[rank]].instruction,
				       inlined)) {
			annotate_screen__go_to_rank(self, rank);
			return;
		}
	}
}

struct error *annotate_screen__open(struct browser *browser, const struct view *view,
				    event_id event, symbol_id symbol,
				    const struct annotator *annotator)
{
	const struct profile *profile = browser__profile(browser);
	struct annotate_setup setup = { view, event, *annotator };
	struct opening opening = { selection_of(browser, &setup), &setup.annotator, symbol };

	browser__work(browser, "Reading the code", open_annotation, &opening);
	TRY(opening.error);
	annotate_screen__push(browser, &setup, opening.result,
			      profile__is_inlined(profile, symbol)
				      ? profile__symbol_name(profile, symbol)
				      : NULL);
	return NULL;
}
