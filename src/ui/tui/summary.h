/* What the heads of screens say of a histogram, and the screen that says the rest. */
#pragma once

#include "profile/hist.h"
#include "ui/tui/browser.h"

void summary__put_totals(const struct hist *hist, struct line *line);
void summary__put_ledger(const struct hist *hist, struct line *line);
/* Nothing, if there are none. `search` may be NULL. */
void summary__put_filters(const struct hist *hist, const char *search, struct line *line);
/* Nothing, unless the file or its names are not whole. */
void summary__put_warning(const struct profile *profile, struct line *line);

/* The keys of an entry, unless that is the root, and a function in full; the ledger; the facts. */
void summary__open_details(struct screen *screen, const struct hist *hist, entry_id id,
			   symbol_id symbol);
