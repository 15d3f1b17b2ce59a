/* What the lines of a page say, piece by piece. */
#pragma once

#include "ui/page.h"

enum tone {
	TONE_PLAIN,
	TONE_FAINT,
	TONE_SOURCE,
	TONE_STRONG,
	TONE_WARNING,
	TONES,
};

/* Takes the pieces of a line, from left to right. They may hold any bytes. */
struct scribe {
	/* `share` is for the colour of what is plain. */
	void (*put)(void *context, enum tone tone, double share, const char *text);
	void *context;
	/* A line can be selected; and which, if so. */
	bool interactive;
	size_t selected;
};

void page__write_columns(const struct page *page, const struct scribe *scribe);
void page__write_line(const struct page *page, size_t index, const struct scribe *scribe);
/* A line of the source alone, with its file's name, for a list of such. */
void page__write_summary(const struct page *page, size_t index, const struct scribe *scribe);
/* The file and line of an instruction, and the calls by which it came to be inlined. */
void page__write_origin(const struct page *page, u32 instruction, const struct scribe *scribe);

/* How many samples the function has, and of what, for the caller to free. */
char *annotation__totals(const struct annotation *annotation);
/* Appends what could make it misleading. */
void annotation__warnings(const struct annotation *annotation, string_vec *warnings);
/* Why it has no source, for the caller to free; NULL if it has. */
char *annotation__lack(const struct annotation *annotation);
