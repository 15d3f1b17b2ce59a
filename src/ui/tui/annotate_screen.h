/* The screen of a function's instructions and source. */
#pragma once

#include "formats/annotator.h"
#include "ui/page.h"
#include "ui/tui/browser.h"

/* What all the screens of a chain of calls share. The view outlives them, unchanged. */
struct annotate_setup {
	const struct view *view;
	event_id event;
	struct annotator annotator;
	struct page_style style;
};

/* Takes over `annotation`. `inlined` is a function within it to start at, or NULL. */
void annotate_screen__push(struct browser *browser, const struct annotate_setup *setup,
			   struct annotation *annotation, const char *inlined);

/*
 * Pushes the screen for `symbol` of browser__profile, with the samples of `event` that `view` lets
 * through. The view outlives the screen, unchanged.
 */
__must_check struct error *annotate_screen__open(struct browser *browser, const struct view *view,
						 event_id event, symbol_id symbol,
						 const struct annotator *annotator);
