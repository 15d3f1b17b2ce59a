/* Cells in columns under their headers: aligned and fitted to a terminal, or separated. */
#pragma once

#include "ui/columns.h"
#include "ui/text/pen.h"

/* Before each column; and before a line, for each level of a hierarchy. */
#define GRID_GAP 2
#define GRID_INDENT 3

struct grid_column {
	const char *header;
	/* A measure is aligned to the right, and never cut. The others are keys. */
	bool measure;
	/* Of a key. In a hierarchy, a line has only the key of its own level. */
	u32 level;
	size_t width;
};

struct grid {
	struct pen pen;
	/* Put between cells in place of padding; or NULL. */
	const char *separator;
	VEC(struct grid_column) columns;
	size_t lines;
	/* NULL unless it is a hierarchy, whose keys come last. */
	u32 (*level)(const void *context, size_t line);
	void (*fill)(const void *context, size_t line, size_t column, struct cell *cell);
	const void *context;
};

void grid__free(struct grid *grid);
/* Works out the widths. It comes before the rest. */
void grid__lay_out(struct grid *grid);
void grid__print_headers(struct grid *grid);
void grid__print_line(struct grid *grid, size_t line);
