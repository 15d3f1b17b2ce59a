/* An annotation laid out in lines, for every way of drawing one. */
#pragma once

#include "profile/annotation.h"
#include "ui/arrows.h"

enum measure {
	MEASURE_SHARE,
	MEASURE_PERIOD,
	MEASURE_SAMPLES,
	MEASURES,
};

/* All zeroes is the default. */
struct page_style {
	enum measure measure;
	/* Shares are of the whole view, not of the function; and of samples, not of periods. */
	bool global, by_samples;
	bool no_source, source_only, no_line_numbers, full_paths;
	/* Distances from the function's start stand for addresses; and the bytes are shown. */
	bool offsets, bytes;
};

enum page_line_kind {
	PAGE_INSTRUCTION,
	/* Where the instructions that follow come from. */
	PAGE_ORIGIN,
	/* The rest are of the source alone: a file's name, one of its lines, and lines left out. */
	PAGE_FILE,
	PAGE_SOURCE,
	PAGE_GAP,
};

struct page_line {
	enum page_line_kind kind;
	/* The instruction that it is, or comes before, or the first of its code; or
	 * LISTING_NOWHERE. */
	u32 instruction;
	u32 file, line;
};

struct page {
	const struct annotation *annotation;
	/* As it is shown: `source_only` takes lines that are known. */
	struct page_style style;
	struct arrows arrows;
	/* They do not depend on the counts. */
	VEC(struct page_line) lines;
	/* The lines that have samples of their own, hottest first. */
	u32_vec hot;
	int measure_width, address_width, bytes_width, number_width;
};

/* To be made anew when the annotation has been counted anew. */
void page__init(struct page *page, const struct annotation *annotation, struct page_style style);
void page__free(struct page *page);

/* The line that stands for an instruction. */
size_t page__line_of(const struct page *page, u32 instruction);
/* The cost of a line of source; NULL if it has no code. */
const struct line_cost *page__cost(const struct page *page, const struct page_line *line);
double page__share(const struct page *page, struct count count);
