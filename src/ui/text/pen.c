#include "ui/text/pen.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "ui/columns.h"

#define USUAL_WIDTH 80

struct pen pen__for(FILE *out)
{
	struct pen pen = { .out = out, .width = TEXT_UNLIMITED };
	struct winsize size;

	if (!ioctl(fileno(out), TIOCGWINSZ, &size)) {
		pen.width = size.ws_col ?: USUAL_WIDTH;
		pen.colour = !*(getenv("NO_COLOR") ?: "") && strcmp(getenv("TERM") ?: "", "dumb");
	}
	return pen;
}

void pen__space(struct pen *pen, size_t count)
{
	pen->spaces += count;
}

size_t pen__text(struct pen *pen, const char *text, size_t limit)
{
	if (!*text || pen->used + pen->spaces >= pen->width)
		return 0;
	for (; pen->spaces; pen->spaces--, pen->used++)
		putc_unlocked(' ', pen->out);

	size_t taken = text__print(pen->out, text, MIN(limit, pen->width - pen->used));
	pen->used += taken;
	return taken;
}

void pen__format(struct pen *pen, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	OWNED(free) char *text = alloc__vformat(format, arguments);
	va_end(arguments);
	pen__text(pen, text, TEXT_UNLIMITED);
}

void pen__share(struct pen *pen, const char *text, double percent)
{
	enum heat heat = pen->colour ? heat_of(percent) : HEAT_COLD;

	if (heat != HEAT_COLD)
		fputs(heat == HEAT_HOT ? "\033[31m" : "\033[32m", pen->out);
	pen__text(pen, text, TEXT_UNLIMITED);
	if (heat != HEAT_COLD)
		fputs("\033[m", pen->out);
}

void pen__end_line(struct pen *pen)
{
	putc_unlocked('\n', pen->out);
	pen->used = pen->spaces = 0;
}
