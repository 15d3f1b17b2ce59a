/* Sort keys. A key turns a sample into an integer, to group by, and that integer into text. */
#pragma once

#include "base/error.h"
#include "profile/profile.h"

#define SORT_MAX_KEYS 16
#define SORT_DEFAULT "comm,dso,symbol"

/* What a key looks at: a row, seen from one of its frames. */
struct site {
	const struct profile *profile;
	const struct row *row;
	frame_id frame;
	/* The name of the frame that matches the view's parent pattern; empty if none does. */
	string_id parent;
};

/* Room for a text that is not in the profile. */
struct key_buffer {
	char text[96];
};

struct sort_key {
	const char *name, *alias, *header;
	/* The value depends on the frame, and on nothing else. */
	bool of_frame;
	bool needs_parent;
	u64 (*value)(const struct site *site);
	const char *(*text)(const struct profile *profile, u64 value, struct key_buffer *buffer);
	/* What a table puts before the text, if anything. */
	const char *(*mark)(const struct profile *profile, u64 value);
};

struct sort_order {
	struct {
		const struct sort_key *key;
		/* The name or the alias, whichever the user gave. */
		const char *spelling;
	} levels[SORT_MAX_KEYS];
	size_t len;
};

/* Ends with a key that has no name. */
extern const struct sort_key sort_keys[];

/* Adds the keys of a comma-separated list, but for those that are there already. */
__must_check struct error *sort_order__add(struct sort_order *order, const char *list);
