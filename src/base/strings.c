#include "base/strings.h"

#define BLOCK_SIZE (64 * KIB)

void strings__init(struct strings *strings)
{
	*strings = (struct strings){ 0 };
	strings__intern(strings, "");
}

void strings__free(struct strings *strings)
{
	table__free(&strings->texts);
	string_vec__free(&strings->blocks);
}

static const char *strings__store(struct strings *strings, const char *text, size_t length)
{
	if (length >= strings->room_size) {
		strings->room_size = MAX(length + 1, BLOCK_SIZE);
		strings->room = alloc__resize(NULL, strings->room_size, 1);
		vec__push(&strings->blocks, strings->room);
	}

	char *copy = memcpy(strings->room, text, length);
	copy[length] = '\0';
	strings->room += length + 1;
	strings->room_size -= length + 1;
	return copy;
}

static u32 strings__find(const struct strings *strings, const char *text, size_t length, u32 hash)
{
	u32 probe = 0, id;

	while ((id = index__next(&strings->texts.index, hash, &probe)) != TABLE_NONE) {
		const char *known = strings->texts.at[id];

		if (!strncmp(known, text, length) && !known[length])
			break;
	}
	return id;
}

bool strings__has(const struct strings *strings, const char *text)
{
	size_t length = strlen(text);

	return strings__find(strings, text, length, XXH3_64bits(text, length)) != TABLE_NONE;
}

string_id strings__intern_n(struct strings *strings, const char *text, size_t limit)
{
	size_t length = strnlen(text, limit);
	u32 hash = XXH3_64bits(text, length), id = strings__find(strings, text, length, hash);

	if (id == TABLE_NONE) {
		id = strings->texts.len;
		index__add(&strings->texts.index, hash, id);
		vec__push(&strings->texts, strings__store(strings, text, length));
	}
	return id;
}

string_id strings__intern(struct strings *strings, const char *text)
{
	return strings__intern_n(strings, text, strlen(text));
}
