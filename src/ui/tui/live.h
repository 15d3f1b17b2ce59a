/* What the browser has in `top`, whichever screen it shows: the feed, and its latest news. */
#pragma once

#include "capture/feed.h"
#include "ui/tui/line.h"

/* Set `feed`, and leave the rest zero. */
struct live {
	struct feed *feed;
	struct profile *shown;
	/* The latest, whose profile waits here during a freeze or a dialog. */
	struct feed_news news;
	bool frozen;
	/* The most that any screen has, since the last refresh. */
	enum dwarf_need need;
};

void live__free(struct live *live);
/* Takes the feed's news, if it has any. False if a signal has asked us to quit. */
bool live__listen(struct live *live);
/* Moves on to the waiting profile, unless it is frozen. The caller frees `*old`. */
bool live__advance(struct live *live, struct profile **old);
/* Says whether it is live, frozen or over. */
void live__put_state(const struct live *live, struct line *line);
