#include "base/text.h"

#include <string.h>
#include <wchar.h>

#include "base/alloc.h"

#define ESCAPE_WIDTH 4
#define ELLIPSIS ".."
#define LAST_CODE_POINT 0x10ffff

struct glyph {
	size_t bytes, width;
	bool valid, printable;
};

static struct glyph glyph__at(const char *text)
{
	mbstate_t state = { 0 };
	wchar_t character;

	if (*text >= ' ' && *text <= '~')
		return (struct glyph){ 1, 1, true, true };

	size_t bytes = mbrtowc(&character, text, strnlen(text, MB_CUR_MAX), &state);
	if ((ssize_t)bytes <= 0 || character > LAST_CODE_POINT)
		return (struct glyph){ 1, ESCAPE_WIDTH, false, false };

	int width = wcwidth(character);
	return (struct glyph){ bytes, width < 0 ? bytes * ESCAPE_WIDTH : (size_t)width, true,
			       width >= 0 };
}

/* Spells the glyphs that fit in `limit` columns. */
static char *spell(const char *text, size_t limit, bool keep_controls)
{
	char *spelling = alloc__resize(NULL, strlen(text) + 1, ESCAPE_WIDTH), *end = spelling;

	while (*text) {
		struct glyph glyph = glyph__at(text);

		if (glyph.width > limit)
			break;
		limit -= glyph.width;
		for (size_t i = 0; i < glyph.bytes; i++, text++) {
			if (keep_controls ? glyph.valid : glyph.printable)
				*end++ = *text;
			else
				end += sprintf(end, "\\x%02x", (u8)*text);
		}
	}
	*end = '\0';
	return spelling;
}

size_t text__width(const char *text)
{
	size_t width = 0;

	while (*text) {
		struct glyph glyph = glyph__at(text);

		width += glyph.width;
		text += glyph.bytes;
	}
	return width;
}

char *text__printable(const char *text, size_t limit)
{
	if (limit == TEXT_UNLIMITED || text__width(text) <= limit)
		return spell(text, TEXT_UNLIMITED, false);

	size_t dots = MIN(strlen(ELLIPSIS), limit);
	OWNED(free) char *start = spell(text, limit - dots, false);
	return alloc__format("%s%.*s", start, (int)dots, ELLIPSIS);
}

size_t text__print(FILE *out, const char *text, size_t limit)
{
	OWNED(free) char *printable = text__printable(text, limit);

	fputs(printable, out);
	return text__width(printable);
}

char *text__field(const char *text, const char *separator, char substitute)
{
	char *field = spell(text, TEXT_UNLIMITED, false);

	for (char *at = field; *separator && (at = strstr(at, separator)); at++)
		*at = substitute;
	return field;
}

char *text__valid(const char *text)
{
	return spell(text, TEXT_UNLIMITED, true);
}
