/*
 * Live profiles for `top`. A thread takes a capture's drains and lets their counts decay. At each
 * refresh it offers a copy of what is still alive, which never changes: so whoever shows it needs
 * no lock, and slow symbols hold up no key.
 */
#pragma once

#include "capture/capture.h"
#include "profile/view.h"

struct feed_news {
	/* The taker frees it. */
	struct profile *profile;
	enum ending ending;
	/* After ENDING_COMMAND_EXITED. */
	int command_status;
};

struct feed;

/*
 * Starts the capture, which is the feed's to use until that is freed, and takes over `profile`.
 * The first news, which have no samples, are there at once; more come every `interval`.
 */
__must_check struct error *feed__start(struct capture *capture, struct profile *profile,
				       u64 interval, bool zeroing, struct feed **feed);
void feed__free(struct feed *feed);
DEFINE_OWNED(struct feed, feed__free)

/* Readable when there are news. */
int feed__descriptor(const struct feed *feed);
/*
 * The latest news, or false. For the thread that opened the capture: once sampling is over, this
 * lets signals end the process again.
 */
bool feed__take(struct feed *feed, struct feed_news *news);

/* Each refresh has only the samples since the one before. */
void feed__set_zeroing(struct feed *feed, bool zeroing);
bool feed__is_zeroing(const struct feed *feed);

/* How much DWARF matters to what is shown, for reading it is most of what `top` can cost. */
enum dwarf_need {
	DWARF_UNUSED,
	/* For inlined frames in stacks, which may come late. */
	DWARF_FOR_STACKS,
	DWARF_FOR_KEYS,
};

enum dwarf_need dwarf_need__of(const struct view *view);
void feed__set_need(struct feed *feed, enum dwarf_need need);
