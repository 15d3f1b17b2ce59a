#include "ui/tui/line.h"

#include <wchar.h>

#include "ui/columns.h"

#define MIN_WRAP_WIDTH 20

void line__free(struct line *line)
{
	vec__free(&line->bytes);
	vec__free(&line->styles);
}

void line__clear(struct line *line)
{
	line->bytes.len = line->styles.len = line->used = 0;
}

const char *line__string(struct line *line)
{
	vec__reserve(&line->bytes, 1);
	line->bytes.at[line->bytes.len] = '\0';
	return (const char *)line->bytes.at;
}

static void line__append(struct line *line, enum style style, const char *bytes, size_t count)
{
	vec__append(&line->bytes, bytes, count);
	while (line->styles.len < line->bytes.len)
		vec__push(&line->styles, style);
}

void line__text(struct line *line, enum style style, const char *text)
{
	OWNED(free) char *printable = text__printable(text, TEXT_UNLIMITED);

	line__append(line, style, printable, strlen(printable));
	line->used += text__width(printable);
}

void line__format(struct line *line, enum style style, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	OWNED(free) char *text = alloc__vformat(format, arguments);
	va_end(arguments);
	line__text(line, style, text);
}

void line__field(struct line *line, enum style style, const char *text, size_t width)
{
	OWNED(free) char *cut = text__printable(text, width);
	size_t end = line->used + width;

	line__text(line, style, cut);
	line__pad_to(line, style, end);
}

void line__pad_to(struct line *line, enum style style, size_t column)
{
	for (; line->used < column; line->used++)
		line__append(line, style, " ", 1);
}

enum style style_of(double percent)
{
	static const enum style styles[] = {
		[HEAT_COLD] = STYLE_PLAIN, [HEAT_WARM] = STYLE_WARM, [HEAT_HOT] = STYLE_HOT
	};

	return styles[heat_of(percent)];
}

void line__share(struct line *line, double percent)
{
	line__format(line, style_of(percent), "%6.2f%%", percent);
}

void line__restyle(struct line *line, enum style style)
{
	vec__for_each(each, &line->styles)
		*each = style;
}

void line__mark(struct line *line, const char *text)
{
	const char *start = line__string(line);
	size_t length = strlen(text);

	for (const char *at = start; length && (at = strcasestr(at, text)); at += length)
		memset(line->styles.at + (at - start), STYLE_MATCH, length);
}

/* The bytes that fit in `width` columns: whole words, unless that leaves half of those empty. */
static size_t fitting_bytes(const char *text, size_t width)
{
	size_t length = 0, used = 0, words = 0, bytes;
	wchar_t character;

	while ((ssize_t)(bytes = mbrtowc(&character, text + length, MB_CUR_MAX,
					 &(mbstate_t){ 0 })) > 0 &&
	       character != '\n') {
		words = character == ' ' && used > width / 2 ? length : words;
		used += MAX(wcwidth(character), 0);
		if (used > width)
			return words ?: length;
		length += bytes;
	}
	return length;
}

void wrap_text(string_vec *lines, const char *text, size_t width, const char *indent)
{
	OWNED(free) char *valid = text__valid(text);
	const char *before = "";

	for (const char *at = valid; *at;) {
		size_t length = fitting_bytes(at, MAX(width, MIN_WRAP_WIDTH) - strlen(before));

		vec__push(lines, alloc__format("%s%.*s", before, (int)length, at));
		at += length;
		before = *at == '\n' ? "" : indent;
		at += *at == '\n' || *at == ' ';
	}
}
