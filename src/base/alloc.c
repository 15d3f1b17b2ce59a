#include "base/alloc.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *alloc__check(void *pointer)
{
	if (!pointer) {
		fputs("bpfprof: out of memory; free some, or raise the limit (ulimit -v)\n",
		      stderr);
		_exit(1);
	}
	return pointer;
}

void *alloc__zeroed(size_t count, size_t size)
{
	return alloc__check(calloc(MAX(count, 1), size));
}

void *alloc__resize(void *pointer, size_t count, size_t size)
{
	return alloc__check(reallocarray(pointer, MAX(count, 1), size));
}

char *alloc__string(const char *text)
{
	return alloc__check(strdup(text));
}

char *alloc__prefix(const char *text, size_t limit)
{
	return alloc__check(strndup(text, limit));
}

char *alloc__vformat(const char *format, va_list arguments)
{
	char *text;

	return alloc__check(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *alloc__format(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = alloc__vformat(format, arguments);
	va_end(arguments);
	return text;
}
