/* The screen of a function's instructions and source. */
#pragma once

#include "profile/view.h"
#include "ui/tui/browser.h"

struct finder;

/*
 * Pushes the screen for `symbol` of browser__profile, with the samples of `event` that `view` lets
 * through. The view and the finder outlive the screen, unchanged. For this screen alone, call it
 * between browser__new and browser__run.
 */
__must_check struct error *annotate_screen__open(struct browser *browser, const struct view *view,
						 event_id event, symbol_id symbol,
						 struct finder *finder);
