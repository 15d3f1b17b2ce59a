/*
 * One line of a screen, made in memory from left to right. The same line is painted, searched and
 * printed to a file. Whatever is put on it stays text: see base/text.h.
 */
#pragma once

#include "base/text.h"
#include "base/vec.h"

/* Without colours, each falls back on bold, dim or reverse, or on nothing. */
enum style {
	STYLE_PLAIN,
	STYLE_DIM,
	STYLE_BOLD,
	STYLE_WARM,
	STYLE_HOT,
	/* For what is not data: source text, labels, marks. */
	STYLE_ACCENT,
	STYLE_WARNING,
	STYLE_BAR,
	STYLE_SELECTED,
	STYLE_MATCH,
	/* The boxes of a flame graph. */
	STYLE_FLAME,
	STYLE_FLAME_OTHER,
	STYLE_FLAME_KERNEL,
	STYLE_FLAME_INLINED,
	STYLES,
};

/* All zeroes is an empty line. */
struct line {
	/* Printable UTF-8, and the style of each byte. */
	byte_vec bytes, styles;
	/* The columns taken. A line may be wider than the screen, which then scrolls sideways. */
	size_t used;
};

void line__free(struct line *line);
void line__clear(struct line *line);
/* All that is on it. */
const char *line__string(struct line *line);

void line__text(struct line *line, enum style style, const char *text);
void line__format(struct line *line, enum style style, const char *format, ...) __printf(3, 4);
/* Takes exactly `width` columns: `text` is padded, or cut with "..". */
void line__field(struct line *line, enum style style, const char *text, size_t width);
/* Adds spaces until `column` columns are taken. */
void line__pad_to(struct line *line, enum style style, size_t column);

/* The colour of a share. */
enum style style_of(double percent);
/* "%6.2f%%", in its colour. */
void line__share(struct line *line, double percent);

void line__restyle(struct line *line, enum style style);
/* Gives STYLE_MATCH to each place that has `text`, in any case. */
void line__mark(struct line *line, const char *text);

/* Appends the lines of `text`. One that is too wide goes on in the next, after `indent`. */
void wrap_text(string_vec *lines, const char *text, size_t width, const char *indent);
