/* Interned strings: equal texts have one id, and a text stays put until the pool is freed. */
#pragma once

#include "base/table.h"

typedef enum string_id {
	STRING_EMPTY
} string_id;

struct strings {
	TABLE(const char *) texts;
	/* The arena that holds the texts, and the room left in its last block. */
	string_vec blocks;
	char *room;
	size_t room_size;
};

void strings__init(struct strings *strings);
void strings__free(struct strings *strings);

/* Takes `text` up to its first NUL, or `limit` bytes. */
string_id strings__intern_n(struct strings *strings, const char *text, size_t limit);
string_id strings__intern(struct strings *strings, const char *text);
bool strings__has(const struct strings *strings, const char *text);

static inline const char *strings__get(const struct strings *strings, string_id id)
{
	return strings->texts.at[id];
}
