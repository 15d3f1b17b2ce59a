#include "base/output.h"
#include "base/text.h"
#include "capture/doctor.h"
#include "cli/commands.h"

#define WHAT_WIDTH 19

static void print_finding(void *out, const char *what, const char *detail,
			  const struct error *error)
{
	OWNED(free) char *text = text__printable(error ? error->message : detail, TEXT_UNLIMITED);
	char *remedy = error ? strchr(text, ';') : NULL;

	if (remedy)
		*remedy++ = '\0';
	fprintf(out, "%-4s%-*s%s\n", error ? "no" : "ok", WHAT_WIDTH, what, text);
	if (remedy)
		fprintf(out, "%*s->%s\n", 4 + WHAT_WIDTH, "", remedy);
	fflush(out);
}

struct error *cmd_doctor(struct settings *settings __unused_arg, int *status __unused_arg)
{
	CLEANUP(output__close) struct output output = { 0 };

	TRY(output__open(&output, "-", 0, false));

	bool can_sample = doctor__examine(print_finding, output.stream);
	TRY(output__publish(&output));
	return can_sample ? NULL
			  : error__new("there is no way to sample here; reading recordings works");
}
