/* The lines of a sheet that its folds and a search leave in sight: rows, and the chains in them. */
#pragma once

#include "ui/tui/line.h"
#include "ui/tui/sheet.h"

/* What the user has done to the line with a path. The later of two choices wins. */
struct fold {
	KEY(u64 path;)
	/* When it was opened or closed; and when with all that is in it. Zero for never. */
	u32 time, deep_time;
	bool open, deep_open;
};

/* All zeroes has the rows closed, and the branches in them open. */
struct folds {
	TABLE(struct fold) table;
	u32 time;
};

/* The path that all lines are in. */
#define PATH_ROOT 0

void folds__set(struct folds *folds, u64 path, bool open, bool deep);

enum item_kind {
	ITEM_ROW,
	/* A frame that starts a branch, and one that goes on with it. */
	ITEM_BRANCH,
	ITEM_FRAME,
	/* A line of a list of whole chains. */
	ITEM_TEXT,
};

#define NO_ITEM UINT32_MAX

struct item {
	u64 path;
	enum item_kind kind;
	/* The row that it is, or is in. */
	entry_id entry;
	/* The item that folds it away, or NO_ITEM. */
	u32 parent;
	u32 indent;
	bool foldable, open;
	symbol_id symbol;
	double share;
	char *text;
};

struct outline {
	VEC(struct item) items;
	/* Whether any call chain is in sight. */
	bool has_chains;
};

/* With a `search`, there are only the rows whose keys have that text. */
struct outline outline__make(struct sheet *sheet, const struct folds *folds, const char *search);
void outline__free(struct outline *outline);

/* The sheet must have been laid out. */
void outline__put_headers(const struct sheet *sheet, struct line *line);
void outline__put_item(const struct sheet *sheet, const struct item *item, struct line *line);
