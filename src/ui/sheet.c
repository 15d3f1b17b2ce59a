#include "ui/sheet.h"

#include <inttypes.h>
#include <stdio.h>

/* The lines without code that are shown before and after those with some. */
#define CONTEXT 4

static void sheet__list_instructions(struct sheet *sheet)
{
	const struct listing *listing = sheet->annotation->listing;
	origin_id shown = ORIGIN_UNKNOWN;

	for (u32 i = 0; i < listing->instructions.len; i++) {
		origin_id id = listing->instructions.at[i].origin;
		const struct origin *origin = &listing->origins.at[id];

		if (id != shown && !sheet->style.no_source)
			vec__push(&sheet->lines, { SHEET_ORIGIN, i, origin->file, origin->line });
		shown = id;
		vec__push(&sheet->lines, { SHEET_INSTRUCTION, i });
	}
}

/* The function's own file has the lowest index. */
static int compare_places(const void *left, const void *right, void *context __unused_arg)
{
	const struct sheet_line *a = left, *b = right;

	return COMPARE(a->file, b->file) ?: COMPARE(a->line, b->line);
}

/* Adds the lines from `first` to `last` that the file has. */
static void sheet__add_context(struct sheet *sheet, u32 file, u64 first, u64 last)
{
	last = MIN(last, sheet->annotation->listing->files.at[file].lines.len);
	for (u64 line = first; line <= last; line++)
		vec__push(&sheet->lines, { SHEET_SOURCE, LISTING_NOWHERE, file, line });
}

static void sheet__list_source(struct sheet *sheet)
{
	CLEANUP(vec__free) VEC(struct sheet_line) coded = { 0 };

	vec__for_each(cost, &sheet->annotation->lines)
		vec__push(&coded, { SHEET_SOURCE, cost->first, cost->file, cost->line });
	vec__sort(&coded, compare_places, NULL);

	vec__for_each(line, &coded) {
		bool first = line == coded.at || line[-1].file != line->file;
		bool last = line == &vec__last(&coded) || line[1].file != line->file;
		u64 from = line->line - MIN(line->line - 1, CONTEXT);
		u64 shown = first ? 0 : vec__last(&sheet->lines).line;

		if (first)
			vec__push(&sheet->lines, { SHEET_FILE, LISTING_NOWHERE, line->file });
		else if (from > shown + 2)
			vec__push(&sheet->lines, { SHEET_GAP, LISTING_NOWHERE, line->file });
		else
			from = shown + 1;
		sheet__add_context(sheet, line->file, from, line->line - 1);
		vec__push(&sheet->lines, *line);
		sheet__add_context(
			sheet, line->file, line->line + (u64)1,
			MIN(line->line + (u64)CONTEXT, last ? UINT32_MAX : line[1].line - 1));
	}
}

const struct line_cost *sheet__cost(const struct sheet *sheet, const struct sheet_line *line)
{
	return line->kind == SHEET_SOURCE ? table__find(&sheet->annotation->lines,
							{ .file = line->file, .line = line->line })
					  : NULL;
}

static struct count sheet__own_count(const struct sheet *sheet, u32 index)
{
	const struct sheet_line *line = &sheet->lines.at[index];
	const struct line_cost *cost = sheet__cost(sheet, line);

	if (line->kind == SHEET_INSTRUCTION)
		return sheet->annotation->counts[line->instruction];
	return cost ? cost->self : (struct count){ 0 };
}

static int compare_heat(const void *left, const void *right, void *context)
{
	const struct sheet *sheet = context;
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return COMPARE(sheet__share(sheet, sheet__own_count(sheet, b)),
		       sheet__share(sheet, sheet__own_count(sheet, a)))
		       ?: COMPARE(a, b);
}

static void sheet__measure(struct sheet *sheet)
{
	const struct annotation *annotation = sheet->annotation;
	const struct listing *listing = annotation->listing;
	u64 most = sheet->style.measure == MEASURE_PERIOD ? annotation->total.period
							  : annotation->total.samples;
	u32 last_line = 0;

	sheet->measure_width = strlen("100.00%");
	if (sheet->style.measure != MEASURE_SHARE)
		sheet->measure_width =
			MAX(sheet->measure_width, snprintf(NULL, 0, "%" PRIu64, most));
	sheet->address_width = snprintf(NULL, 0, "%" PRIx64,
					vec__last(&listing->instructions).address -
						(sheet->style.offsets ? listing->start : 0));
	vec__for_each(instruction, &listing->instructions)
		sheet->bytes_width =
			MAX(sheet->bytes_width, instruction->size * (int)strlen("00 "));
	vec__for_each(line, &sheet->lines)
		last_line = MAX(last_line, line->line);
	sheet->number_width = snprintf(NULL, 0, "%" PRIu32, last_line);
}

void sheet__init(struct sheet *sheet, const struct annotation *annotation, struct sheet_style style)
{
	style.source_only &= annotation->lines.len > 0;
	*sheet = (struct sheet){ annotation, style };
	if (style.source_only) {
		sheet__list_source(sheet);
	} else {
		arrows__init(&sheet->arrows, annotation->listing);
		sheet__list_instructions(sheet);
	}
	for (u32 i = 0; i < sheet->lines.len; i++) {
		if (sheet__own_count(sheet, i).samples)
			vec__push(&sheet->hot, i);
	}
	vec__sort(&sheet->hot, compare_heat, sheet);
	sheet__measure(sheet);
}

void sheet__free(struct sheet *sheet)
{
	arrows__free(&sheet->arrows);
	vec__free(&sheet->lines);
	vec__free(&sheet->hot);
}

size_t sheet__line_of(const struct sheet *sheet, u32 instruction)
{
	const struct listing *listing = sheet->annotation->listing;
	const struct origin *origin = listing__origin(listing, instruction);

	if (!sheet->style.source_only)
		return vec__partition_point(line, &sheet->lines, line->instruction <= instruction) -
		       1;
	vec__for_each(line, &sheet->lines) {
		if (line->kind == SHEET_SOURCE && line->file == origin->file &&
		    line->line == origin->line)
			return line - sheet->lines.at;
	}
	return 0;
}

double sheet__share(const struct sheet *sheet, struct count count)
{
	struct count whole =
		sheet->style.global ? sheet->annotation->whole : sheet->annotation->total;

	return sheet->style.by_samples ? percent(count.samples, whole.samples)
				       : percent(count.period, whole.period);
}
