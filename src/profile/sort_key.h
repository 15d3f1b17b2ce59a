/* Sort keys. A key turns a sample into an integer, to group by, and that integer into text. */
#pragma once

#include "base/error.h"
#include "profile/profile.h"

#define SORT_MAX_KEYS 32
#define SORT_DEFAULT "comm,dso,symbol"
#define SORT_DEFAULT_OF_BRANCHES "comm,dso_from,symbol_from,symbol_to"

/* What a key looks at: a row, seen from one of its frames. */
struct site {
	const struct profile *profile;
	const struct row *row;
	frame_id frame;
	/* The innermost of the inlined frames that `frame` stands for; or itself. */
	frame_id inner;
	/* The name of the frame that matches the view's parent pattern; empty if none does. */
	string_id parent;
	u64 time_quantum;
};

/* Room for a text that is not in the profile. */
struct key_buffer {
	char text[1024];
};

enum key_traits {
	/* The value depends on the frames of the site, and on nothing else. */
	KEY_OF_FRAME = 1,
	/* Values are in the order that their texts should be. */
	KEY_NUMERIC = 2,
	/* A row shows the value times its samples. */
	KEY_SUMMED = 4,
	KEY_NEEDS_PARENT = 8,
	KEY_NEEDS_INLINES = 16,
	KEY_NEEDS_LINES = 32,
	KEY_NEEDS_TIME = 64,
	KEY_NEEDS_STACKS = 128,
};

struct sort_key {
	const char *name, *alias, *header;
	u64 (*value)(const struct site *site);
	const char *(*text)(const struct profile *profile, u64 value, struct key_buffer *buffer);
	enum key_traits traits;
	/* What samples must carry for it. */
	enum sample_field field;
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
	/* Rows are in the order of so many keys, and only then of their period, or their samples.
	 */
	size_t leading;
	bool by_samples;
};

/* Ends with a key that has no name. */
extern const struct sort_key sort_keys[];

/* By its name or its alias; or NULL. */
const struct sort_key *sort_key__find(const char *word);

/* Adds the keys of a comma-separated list, but for those that are there already. */
__must_check struct error *sort_order__add(struct sort_order *order, const char *list);
/* The order's length, if it lacks the key. */
size_t sort_order__level(const struct sort_order *order, const struct sort_key *key);
