#include "ui/text/json_text.h"

#include <inttypes.h>

#include <jansson.h>

#include "base/text.h"

char *json__quote(const char *text)
{
	OWNED(free) char *valid = text__valid(text);
	json_auto_t *string = json_string(valid);

	return alloc__check(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
}

void json__string(FILE *out, const char *before, const char *name, const char *text)
{
	OWNED(free) char *quoted = json__quote(text);

	fprintf(out, "%s\"%s\":%s", before, name, quoted);
}

void json__number(FILE *out, const char *name, u64 number)
{
	fprintf(out, ",\"%s\":%" PRIu64, name, number);
}

void json__count(FILE *out, struct count count)
{
	json__number(out, "samples", count.samples);
	json__number(out, "period", count.period);
}

void json__close_down_to(FILE *out, u32 *open, u32 depth, const char *between)
{
	bool sibling = *open > depth;

	for (; *open > depth; --*open)
		fputs("]}", out);
	if (sibling)
		fputs(between, out);
}
