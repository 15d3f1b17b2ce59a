#include "cli/say.h"

#include "base/alloc.h"
#include "base/text.h"

void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	OWNED(free) char *line = alloc__vformat(format, arguments);
	va_end(arguments);

	OWNED(free) char *printable = text__printable(line, TEXT_UNLIMITED);
	fprintf(stderr, "bpfprof: %s\n", printable);
}
