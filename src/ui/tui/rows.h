/* The insides of the rows screen, which rows_screen.c draws and rows_actions.c changes. */
#pragma once

#include "ui/tui/outline.h"
#include "ui/tui/rows_screen.h"

enum zoom_kind {
	ZOOM_THREAD,
	ZOOM_PROCESS,
	ZOOM_COMMAND,
	ZOOM_BINARY,
	ZOOM_KERNEL,
	ZOOM_KINDS,
};

struct zoom {
	/* Zero if it is not in force; higher for a later one. */
	u32 time;
	/* Whichever its kind goes by. */
	char *name;
	u32 id;
	/* The path of the line that was selected before. */
	u64 from;
};

struct rows {
	struct screen screen;
	/* Without the zooms. */
	struct outlook outlook;
	struct zoom zooms[ZOOM_KINDS];
	u32 zoom_time;
	struct folds folds;
	/* What the views point to: the name of the function whose neighbours these are. */
	char *neighbours_of;
	struct view annotated;

	struct sheet *sheet;
	struct outline outline;
};

extern const struct action rows_actions[];

/* With the zooms. */
struct outlook rows__outlook(struct rows *rows);
/* NULL if there are no lines. */
const struct item *rows__selection(const struct rows *rows);

/* These keep the selection on its line, or else on the nearest that held it. */
/* After a change of the view or the zooms. Prefers the line with the path `wanted`, if not zero. */
void rows__regroup(struct rows *rows, u64 wanted);
/* After a change of the folds or the search. */
void rows__refold(struct rows *rows);
