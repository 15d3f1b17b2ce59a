#include "base/error.h"

struct error *error__new(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *message = alloc__vformat(format, arguments);
	va_end(arguments);
	return NEW(struct error, .message = message);
}

struct error *error__wrap(struct error *error, const char *format, ...)
{
	va_list arguments;

	if (!error)
		return NULL;
	va_start(arguments, format);
	OWNED(free) char *context = alloc__vformat(format, arguments);
	va_end(arguments);

	OWNED(free) char *cause = error->message;
	error->message = alloc__format("%s: %s", context, cause);
	return error;
}

void error__free(struct error *error)
{
	if (error)
		free(error->message);
	free(error);
}
