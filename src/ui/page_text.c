#include "ui/page_text.h"

#include <inttypes.h>

#include "elf/short_name.h"

static void put(const struct scribe *scribe, enum tone tone, double share, const char *format, ...)
	__printf(4, 5);
static void put(const struct scribe *scribe, enum tone tone, double share, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	OWNED(free) char *text = alloc__vformat(format, arguments);
	va_end(arguments);
	scribe->put(scribe->context, tone, share, text);
}

static bool has_totals(const struct page *page)
{
	return page->style.source_only && page->annotation->listing->has_inlines;
}

static void put_count(const struct page *page, struct count count, const struct scribe *scribe)
{
	double share = page__share(page, count);
	int width = page->measure_width;

	if (!count.samples)
		put(scribe, TONE_PLAIN, 0, "%*s  ", width, "");
	else if (page->style.measure == MEASURE_SHARE)
		put(scribe, TONE_PLAIN, share, "%*.2f%%  ", width - 1, share);
	else
		put(scribe, TONE_PLAIN, share, "%*" PRIu64 "  ", width,
		    page->style.measure == MEASURE_PERIOD ? count.period : count.samples);
}

void page__write_columns(const struct page *page, const struct scribe *scribe)
{
	static const char *const headers[MEASURES] = { [MEASURE_SHARE] = "Percent",
						       [MEASURE_PERIOD] = "Period",
						       [MEASURE_SAMPLES] = "Samples" };
	const struct page_style *style = &page->style;

	put(scribe, TONE_STRONG, 0, "%*s  ", page->measure_width, headers[style->measure]);
	if (has_totals(page))
		put(scribe, TONE_STRONG, 0, "%*s  ", page->measure_width, "+Inline");
	put(scribe, TONE_STRONG, 0, "%s",
	    style->source_only				       ? "Source"
	    : style->no_source || !page->annotation->lines.len ? "Instructions"
							       : "Source and instructions");
}

static void put_arrows(const struct page *page, const struct page_line *line,
		       const struct scribe *scribe)
{
	const struct page_line *selected =
		scribe->interactive ? &page->lines.at[scribe->selected] : NULL;
	struct arrow_view view = {
		.instruction = line->instruction,
		.above = line->kind != PAGE_INSTRUCTION,
		.spare_lane = scribe->interactive,
		.chosen = selected && selected->kind == PAGE_INSTRUCTION ? selected->instruction
									 : LISTING_NOWHERE,
	};
	struct stroke strokes[ARROWS_MAX_LANES + 2];
	size_t count = arrows__draw(&page->arrows, view, strokes);

	for (size_t i = 0; i < count; i++)
		scribe->put(scribe->context, strokes[i].lit ? TONE_STRONG : TONE_FAINT, 0,
			    strokes[i].glyph);
	scribe->put(scribe->context, TONE_PLAIN, 0, " ");
}

static void put_instruction(const struct page *page, u32 index, const struct scribe *scribe)
{
	const struct listing *listing = page->annotation->listing;
	const struct instruction *instruction = &listing->instructions.at[index];
	u64 offset = instruction->address - listing->start;
	double share = page__share(page, page->annotation->counts[index]);

	put(scribe, TONE_FAINT, 0, "  %*" PRIx64 ":  ", page->address_width,
	    page->style.offsets ? offset : instruction->address);
	if (page->style.bytes) {
		for (u8 i = 0; i < instruction->size; i++)
			put(scribe, TONE_FAINT, 0, "%02x ", listing->code.at[offset + i]);
		put(scribe, TONE_FAINT, 0, "%*s",
		    page->bytes_width - instruction->size * (int)strlen("00 ") + 1, "");
	}
	scribe->put(scribe->context, TONE_PLAIN, share, listing__text(listing, instruction->text));
}

static void put_place(const struct page *page, u32 file, u32 line, const struct scribe *scribe)
{
	if (file == LISTING_NOWHERE) {
		put(scribe, TONE_FAINT, 0, "(no line)");
		return;
	}

	const char *path = page->annotation->listing->files.at[file].path;
	put(scribe, TONE_FAINT, 0, "%s:%" PRIu32, page->style.full_paths ? path : basename(path),
	    line);
}

/* A line out of its context, whose indentation so means nothing. `inlined` may be empty. */
static void put_quote(const struct page *page, const struct page_line *line, bool placed,
		      const char *inlined, const struct scribe *scribe)
{
	const struct listing *listing = page->annotation->listing;
	OWNED(free)
	char *text = line->file == LISTING_NOWHERE
			     ? NULL
			     : source_file__line(&listing->files.at[line->file], line->line);
	OWNED(free) char *name = short_name(inlined);

	if (placed || !text) {
		put_place(page, line->file, line->line, scribe);
		put(scribe, TONE_PLAIN, 0, "  ");
	}
	if (*name)
		put(scribe, TONE_FAINT, 0, "[inlined %s]  ", name);
	if (text)
		put(scribe, TONE_SOURCE, 0, "%s", text + strspn(text, " "));
}

void page__write_origin(const struct page *page, u32 instruction, const struct scribe *scribe)
{
	const struct listing *listing = page->annotation->listing;
	const struct origin *origin = listing__origin(listing, instruction);

	put_place(page, origin->file, origin->line, scribe);
	while (origin->inlined) {
		put(scribe, TONE_FAINT, 0, " in %s, inlined at ",
		    listing__text(listing, origin->inlined));
		origin = &listing->origins.at[origin->caller];
		put_place(page, origin->file, origin->line, scribe);
	}
}

static void put_source(const struct page *page, const struct page_line *line,
		       const struct scribe *scribe)
{
	const struct source_file *file = &page->annotation->listing->files.at[line->file];
	const struct line_cost *cost = page__cost(page, line) ?: &(struct line_cost){ 0 };
	OWNED(free) char *text = source_file__line(file, line->line);

	put_count(page, cost->self, scribe);
	if (has_totals(page))
		put_count(page, cost->total, scribe);
	if (line->kind == PAGE_FILE) {
		put(scribe, TONE_STRONG, 0, "%s", file->path);
		if (file->problem || file->newer)
			put(scribe, TONE_WARNING, 0, ": %s",
			    file->problem ?: "it is newer than the binary");
	} else if (line->kind == PAGE_GAP) {
		put(scribe, TONE_FAINT, 0, "%*s", page->number_width, "...");
	} else {
		if (!page->style.no_line_numbers || !text)
			put(scribe, TONE_FAINT, 0, "%*" PRIu32 "  ", page->number_width,
			    line->line);
		put(scribe, TONE_PLAIN, page__share(page, cost->total), "%s", text ?: "");
	}
}

void page__write_line(const struct page *page, size_t index, const struct scribe *scribe)
{
	const struct listing *listing = page->annotation->listing;
	const struct page_line *line = &page->lines.at[index];

	if (line->kind == PAGE_INSTRUCTION) {
		put_count(page, page->annotation->counts[line->instruction], scribe);
		put_arrows(page, line, scribe);
		put_instruction(page, line->instruction, scribe);
	} else if (line->kind == PAGE_ORIGIN) {
		put_count(page, (struct count){ 0 }, scribe);
		put_arrows(page, line, scribe);
		put_quote(page, line, !page->style.no_line_numbers,
			  listing__text(listing,
					listing__origin(listing, line->instruction)->inlined),
			  scribe);
	} else {
		put_source(page, line, scribe);
	}
}

void page__write_summary(const struct page *page, size_t index, const struct scribe *scribe)
{
	const struct page_line *line = &page->lines.at[index];

	put_count(page, page__cost(page, line)->self, scribe);
	put_quote(page, line, true, "", scribe);
}

char *annotation__totals(const struct annotation *annotation)
{
	return alloc__format("Samples: %" PRIu64 " of event '%s', %.2f%% of all",
			     annotation->total.samples, annotation->event,
			     percent(annotation->total.period, annotation->whole.period));
}

void annotation__warnings(const struct annotation *annotation, string_vec *warnings)
{
	vec__for_each(file, &annotation->listing->files) {
		if (file->newer)
			vec__push(warnings,
				  alloc__format(
					  "%s is newer than the binary, so its lines may be wrong",
					  basename(file->path)));
	}
	if (annotation->strays)
		vec__push(warnings,
			  alloc__format("%" PRIu64 " samples of another build of %s are left out",
					annotation->strays, basename(annotation->subject.path)));
}

char *annotation__lack(const struct annotation *annotation)
{
	const struct listing *listing = annotation->listing;

	if (!listing->files.len && annotation->subject.kernel)
		return alloc__string(
			"No source: only a vmlinux with debug information has the kernel's lines");
	if (!listing->files.len)
		return alloc__format("No source: %s has no lines for it; compile with -g, or "
				     "install its debug package",
				     basename(annotation->subject.path));
	if (listing->files.at[0].problem)
		return alloc__format("No source: cannot read %s: %s", listing->files.at[0].path,
				     listing->files.at[0].problem);
	return NULL;
}
