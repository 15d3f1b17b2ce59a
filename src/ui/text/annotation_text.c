#include "ui/text/annotation_text.h"

#include "ui/page_text.h"

#define MAX_HOTTEST_LINES 10

static void put_piece(void *context, enum tone tone, double share, const char *text)
{
	struct pen *pen = context;
	size_t length = strlen(text), spaces = 0;

	while (spaces < length && text[length - spaces - 1] == ' ')
		spaces++;

	OWNED(free) char *words = alloc__prefix(text, length - spaces);
	bool apart = tone == TONE_SOURCE && pen->colour;
	if (apart)
		fputs("\033[36m", pen->out);
	pen__share(pen, words, share);
	if (apart)
		fputs("\033[m", pen->out);
	pen__space(pen, spaces);
}

/* What it says is never cut, since a remedy comes last. */
static void print_comment(struct pen pen, const char *lead, const char *text)
{
	pen.width = TEXT_UNLIMITED;
	pen__format(&pen, "# %s%s", lead, text);
	pen__end_line(&pen);
}

static void print_comments(struct pen pen, const struct annotation *annotation)
{
	OWNED(free)
	char *title = alloc__format("%s in %s", annotation->subject.name, annotation->subject.path);
	OWNED(free) char *totals = annotation__totals(annotation);
	OWNED(free) char *lack = annotation__lack(annotation);
	CLEANUP(string_vec__free) string_vec warnings = { 0 };

	print_comment(pen, "", title);
	print_comment(pen, "", totals);
	if (lack)
		print_comment(pen, "", lack);
	annotation__warnings(annotation, &warnings);
	vec__for_each(warning, &warnings)
		print_comment(pen, "Warning: ", *warning);
	pen__end_line(&pen);
}

static void print_hottest_lines(struct pen *pen, const struct annotation *annotation,
				const struct annotation_layout *layout)
{
	struct scribe scribe = { put_piece, pen };
	struct page_style style = layout->style;
	CLEANUP(page__free) struct page page;
	size_t count = 0;

	style.source_only = true;
	page__init(&page, annotation, style);
	while (page.style.source_only && count < MIN(page.hot.len, MAX_HOTTEST_LINES)) {
		u32 index = page.hot.at[count];

		if (page__share(&page, page__cost(&page, &page.lines.at[index])->self) <
		    layout->limit)
			break;
		if (!count++) {
			pen__text(pen, "Hottest lines", TEXT_UNLIMITED);
			pen__end_line(pen);
		}
		page__write_summary(&page, index, &scribe);
		pen__end_line(pen);
	}
	if (count)
		pen__end_line(pen);
}

void annotation__print(struct pen pen, const struct annotation *annotation,
		       const struct annotation_layout *layout)
{
	struct scribe scribe = { put_piece, &pen };
	CLEANUP(page__free) struct page page;

	if (!layout->bare)
		print_comments(pen, annotation);
	print_hottest_lines(&pen, annotation, layout);
	page__init(&page, annotation, layout->style);
	page__write_columns(&page, &scribe);
	pen__end_line(&pen);
	for (size_t i = 0; i < page.lines.len; i++) {
		page__write_line(&page, i, &scribe);
		pen__end_line(&pen);
	}
}
