#include "elf/short_name.h"

#include <string.h>

#include "base/alloc.h"

/* The length of what starts at `at`, and is to be taken whole: its angles are no brackets. */
static size_t word_length(const char *at)
{
	static const char *const words[] = { "operator<=>", "operator<<", "operator>>",
					     "operator->",  "operator< ", "operator<",
					     "operator>",   "->" };

	array__for_each(word, words) {
		if (starts_with(at, *word))
			return strlen(*word);
	}
	return 1;
}

char *short_name(const char *name)
{
	char *brief = alloc__string(name), *end = brief;
	u32 depth = 0;

	for (const char *at = name; *at; at += word_length(at)) {
		/* In Rust, a bracket that follows no name holds a type: <u64 as Ord>::max. */
		if (*at == '<' && (depth || (at > name && !strchr(":<&", at[-1]))))
			depth++;
		else if (*at == '>' && depth)
			depth--;
		else if (!depth)
			end = mempcpy(end, at, word_length(at));
	}
	while (end > brief && end[-1] == ' ')
		end--;
	*end = '\0';
	return depth ? memcpy(brief, name, strlen(name) + 1) : brief;
}

bool short_name__stands_for(const char *typed, const char *name)
{
	OWNED(free) char *brief = short_name(name);
	size_t length = strlen(brief), wanted = strlen(typed);

	return length >= wanted && !strcmp(brief + length - wanted, typed) &&
	       (length == wanted || brief[length - wanted - 1] == ':');
}
