/*
 * Showing names that come from profiled programs. They are arbitrary bytes, so whatever is not a
 * printable character is spelled \xNN. LC_CTYPE must be a UTF-8 locale.
 */
#pragma once

#include <stdio.h>
#include <string.h>

#include "base/base.h"

#define TEXT_UNLIMITED SIZE_MAX

/* The terminal columns that text__print takes for all of `text`. */
size_t text__width(const char *text);

/* A printable copy, cut with ".." if it is wider than `limit`. */
char *text__printable(const char *text, size_t limit);
/* Prints that, and returns the columns taken. */
size_t text__print(FILE *out, const char *text, size_t limit);

/* A printable copy for a field: it has `substitute` wherever `separator` would have appeared. */
char *text__field(const char *text, const char *separator, char substitute);

/* A copy that is valid UTF-8. Control characters stay, for formats that escape them. */
char *text__valid(const char *text);

/* Steps over what some editors put at the start of a file. */
static inline char *text__after_byte_order_mark(char *text)
{
	static const char mark[] = "\xef\xbb\xbf";

	return starts_with(text, mark) ? text + strlen(mark) : text;
}
