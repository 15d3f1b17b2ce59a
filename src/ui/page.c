#include "ui/page.h"

#include <inttypes.h>
#include <stdio.h>

/* The lines without code that are shown before and after those with some. */
#define CONTEXT 4

static void page__list_instructions(struct page *page)
{
	const struct listing *listing = page->annotation->listing;
	origin_id shown = ORIGIN_UNKNOWN;

	for (u32 i = 0; i < listing->instructions.len; i++) {
		origin_id id = listing->instructions.at[i].origin;
		const struct origin *origin = &listing->origins.at[id];

		if (id != shown && !page->style.no_source)
			vec__push(&page->lines, { PAGE_ORIGIN, i, origin->file, origin->line });
		shown = id;
		vec__push(&page->lines, { PAGE_INSTRUCTION, i });
	}
}

/* The function's own file has the lowest index. */
static int compare_places(const void *left, const void *right, void *context __unused_arg)
{
	const struct page_line *a = left, *b = right;

	return COMPARE(a->file, b->file) ?: COMPARE(a->line, b->line);
}

/* Adds the lines from `first` to `last` that the file has. */
static void page__add_context(struct page *page, u32 file, u64 first, u64 last)
{
	last = MIN(last, page->annotation->listing->files.at[file].lines.len);
	for (u64 line = first; line <= last; line++)
		vec__push(&page->lines, { PAGE_SOURCE, LISTING_NOWHERE, file, line });
}

static void page__list_source(struct page *page)
{
	CLEANUP(vec__free) VEC(struct page_line) coded = { 0 };

	vec__for_each(cost, &page->annotation->lines)
		vec__push(&coded, { PAGE_SOURCE, cost->first, cost->file, cost->line });
	vec__sort(&coded, compare_places, NULL);

	vec__for_each(line, &coded) {
		bool first = line == coded.at || line[-1].file != line->file;
		bool last = line == &vec__last(&coded) || line[1].file != line->file;
		u64 from = line->line - MIN(line->line - 1, CONTEXT);
		u64 shown = first ? 0 : vec__last(&page->lines).line;

		if (first)
			vec__push(&page->lines, { PAGE_FILE, LISTING_NOWHERE, line->file });
		else if (from > shown + 2)
			vec__push(&page->lines, { PAGE_GAP, LISTING_NOWHERE, line->file });
		else
			from = shown + 1;
		page__add_context(page, line->file, from, line->line - 1);
		vec__push(&page->lines, *line);
		page__add_context(
			page, line->file, line->line + (u64)1,
			MIN(line->line + (u64)CONTEXT, last ? UINT32_MAX : line[1].line - 1));
	}
}

const struct line_cost *page__cost(const struct page *page, const struct page_line *line)
{
	return line->kind == PAGE_SOURCE ? table__find(&page->annotation->lines,
						       { .file = line->file, .line = line->line })
					 : NULL;
}

static struct count page__own_count(const struct page *page, u32 index)
{
	const struct page_line *line = &page->lines.at[index];
	const struct line_cost *cost = page__cost(page, line);

	if (line->kind == PAGE_INSTRUCTION)
		return page->annotation->counts[line->instruction];
	return cost ? cost->self : (struct count){ 0 };
}

static int compare_heat(const void *left, const void *right, void *context)
{
	const struct page *page = context;
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return COMPARE(page__share(page, page__own_count(page, b)),
		       page__share(page, page__own_count(page, a)))
		       ?: COMPARE(a, b);
}

static void page__measure(struct page *page)
{
	const struct annotation *annotation = page->annotation;
	const struct listing *listing = annotation->listing;
	u64 most = page->style.measure == MEASURE_PERIOD ? annotation->total.period
							 : annotation->total.samples;
	u32 last_line = 0;

	page->measure_width = strlen("100.00%");
	if (page->style.measure != MEASURE_SHARE)
		page->measure_width = MAX(page->measure_width, snprintf(NULL, 0, "%" PRIu64, most));
	page->address_width = snprintf(NULL, 0, "%" PRIx64,
				       vec__last(&listing->instructions).address -
					       (page->style.offsets ? listing->start : 0));
	vec__for_each(instruction, &listing->instructions)
		page->bytes_width = MAX(page->bytes_width, instruction->size * (int)strlen("00 "));
	vec__for_each(line, &page->lines)
		last_line = MAX(last_line, line->line);
	page->number_width = snprintf(NULL, 0, "%" PRIu32, last_line);
}

void page__init(struct page *page, const struct annotation *annotation, struct page_style style)
{
	style.source_only &= annotation->lines.len > 0;
	*page = (struct page){ annotation, style };
	if (style.source_only) {
		page__list_source(page);
	} else {
		arrows__init(&page->arrows, annotation->listing);
		page__list_instructions(page);
	}
	for (u32 i = 0; i < page->lines.len; i++) {
		if (page__own_count(page, i).samples)
			vec__push(&page->hot, i);
	}
	vec__sort(&page->hot, compare_heat, page);
	page__measure(page);
}

void page__free(struct page *page)
{
	arrows__free(&page->arrows);
	vec__free(&page->lines);
	vec__free(&page->hot);
}

size_t page__line_of(const struct page *page, u32 instruction)
{
	const struct listing *listing = page->annotation->listing;
	const struct origin *origin = listing__origin(listing, instruction);

	if (!page->style.source_only)
		return vec__partition_point(line, &page->lines, line->instruction <= instruction) -
		       1;
	vec__for_each(line, &page->lines) {
		if (line->kind == PAGE_SOURCE && line->file == origin->file &&
		    line->line == origin->line)
			return line - page->lines.at;
	}
	return 0;
}

double page__share(const struct page *page, struct count count)
{
	struct count whole = page->style.global ? page->annotation->whole : page->annotation->total;

	return page->style.by_samples ? percent(count.samples, whole.samples)
				      : percent(count.period, whole.period);
}
