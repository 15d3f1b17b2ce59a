#include "base/parse.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/text.h"

#define FILE_SCHEME "file://"
#define MAX_BRACKETS 256

struct error *parse__integer(const char *text, u64 min, u64 max, u64 *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, 10);
	if (!isdigit((u8)*text) || *end || errno || *value < min || *value > max)
		return error__usage("'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text,
				    min, max);
	return NULL;
}

struct error *parse__real(const char *text, double min, double max, double *value)
{
	char *end;

	*value = strtod(text, &end);
	if (end == text || *end || !(*value >= min && *value <= max))
		return error__usage("'%s' is not a number from %.10g to %.10g", text, min, max);
	return NULL;
}

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((u8)end[-1]))
		*--end = '\0';
	return text + strspn(text, " \t");
}

static struct error *read_list(const char *path, string_vec *items)
{
	size_t size, before = items->len;
	OWNED(free) char *text = file__read(&size, "%s", path);

	if (!text)
		return error__new("cannot read %s: %m", path);
	if (strlen(text) != size)
		return error__new("%s has NUL bytes; save it as UTF-8 text", path);

	for (char *rest = text__after_byte_order_mark(text); rest;) {
		char *line = trim(strsep(&rest, "\r\n"));

		if (*line && *line != '#')
			vec__push(items, alloc__string(line));
	}
	return items->len > before ? NULL : error__new("%s lists nothing", path);
}

/* The length of the first item. Brackets that never close, as in `operator<`, hide no comma. */
static size_t item_length(const char *text)
{
	size_t depth = 0, length;

	for (length = 0; text[length] && depth < MAX_BRACKETS && (depth || text[length] != ',');
	     length++) {
		if (strchr("<([", text[length]))
			depth++;
		else if (depth && strchr(">)]", text[length]))
			depth--;
	}
	return depth ? strcspn(text, ",") : length;
}

struct error *parse__list(const char *text, string_vec *items)
{
	size_t before = items->len;

	while (*text) {
		size_t length = item_length(text);
		OWNED(free) char *copy = alloc__prefix(text, length);
		char *item = trim(copy);

		if (starts_with(item, FILE_SCHEME))
			TRY(read_list(item + strlen(FILE_SCHEME), items));
		else if (*item)
			vec__push(items, alloc__string(item));
		text += length + (text[length] == ',');
	}
	return items->len > before ? NULL : error__usage("the list is empty");
}

struct error *parse__ids(const char *text, u32_vec *ids)
{
	CLEANUP(string_vec__free) string_vec items = { 0 };
	u64 id;

	TRY(parse__list(text, &items));
	vec__for_each(item, &items) {
		TRY(parse__integer(*item, 0, INT32_MAX, &id));
		vec__push(ids, id);
	}
	return NULL;
}

struct error *parse__cpus(const char *text, u32_vec *cpus)
{
	CLEANUP(string_vec__free) string_vec items = { 0 };
	u64 first, last;

	TRY(parse__list(text, &items));
	vec__for_each(item, &items) {
		char *rest = *item;

		TRY(parse__integer(strsep(&rest, "-"), 0, PARSE_MAX_CPU, &first));
		TRY(parse__integer(rest ?: *item, first, PARSE_MAX_CPU, &last));
		if (cpus->len > PARSE_MAX_CPU)
			return error__usage("the list has more than 65,536 CPUs");
		while (first <= last)
			vec__push(cpus, first++);
	}
	return NULL;
}
