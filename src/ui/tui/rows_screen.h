/* The screen of a histogram's rows, which all other screens are opened from. */
#pragma once

#include "ui/columns.h"
#include "ui/tui/browser.h"

struct annotator;
struct digest;

/* What stays the same for all screens. It must outlive them. */
struct rows_setup {
	struct column_choice columns;
	const struct annotator *annotator;
	/* Of a profile that does not change; or NULL. */
	const struct digest *digest;
	/* The user has chosen the order of chains, so it does not follow the view. */
	bool chain_order_fixed;
	/* Gives the view these keys, as --sort takes them, if the profile has what they need. */
	struct error *(*sort)(void *context, const struct profile *profile, const char *keys,
			      struct view *view);
	void *context;
};

/* What a screen shows. What the view points to must outlive the screen. */
struct outlook {
	const struct rows_setup *setup;
	struct view view;
	event_id event;
};

void rows_screen__open(struct browser *browser, const struct outlook *outlook);

/* These open a screen on a function, or say why they cannot. */
void outlook__open_neighbours(const struct outlook *outlook, struct browser *browser,
			      symbol_id symbol, bool callees);
/* Makes `*kept` a view for the new screen to keep. */
void outlook__open_annotation(const struct outlook *outlook, struct browser *browser,
			      symbol_id symbol, struct view *kept);
