#include "ui/tui/live.h"

#include "base/clock.h"

void live__free(struct live *live)
{
	profile__free(live->shown);
	profile__free(live->news.profile);
}

bool live__listen(struct live *live)
{
	struct feed_news news;

	if (feed__take(live->feed, &news)) {
		profile__free(live->news.profile);
		live->news = news;
	}
	return live->news.ending != ENDING_SIGNAL && live->news.ending != ENDING_KEYBOARD;
}

bool live__advance(struct live *live, struct profile **old)
{
	if (live->frozen || !live->news.profile)
		return false;
	*old = live->shown;
	live->shown = TAKE(live->news.profile);
	return true;
}

void live__put_state(const struct live *live, struct line *line)
{
	enum ending ending = live->news.ending;
	double seconds = (double)live->shown->duration / SECOND;

	if (ending == ENDING_COMMAND_EXITED)
		line__format(line, STYLE_WARNING, "The command has exited with status %d. ",
			     live->news.command_status);
	else if (ending)
		line__text(line, STYLE_WARNING,
			   ending == ENDING_TARGET_EXITED ? "The target has exited. "
							  : "Sampling is over. ");

	if (live->frozen)
		line__format(line, STYLE_WARNING, "Frozen at %.0f s; f goes on", seconds);
	else if (ending)
		line__text(line, STYLE_PLAIN, "These are the last samples.");
	else
		line__format(line, STYLE_ACCENT, "Live for %.0f s; %s; f freezes", seconds,
			     feed__is_zeroing(live->feed) ? "counts are zeroed at each refresh (z)"
							  : "counts decay, z zeroes them");
}
