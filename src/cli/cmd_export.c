#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/commands.h"
#include "cli/export_target.h"
#include "cli/load.h"
#include "cli/show.h"
#include "cli/warnings.h"
#include "formats/folded.h"
#include "formats/pprof.h"
#include "ui/web/html.h"
#include "ui/web/page_data.h"
#include "ui/web/svg.h"

static struct error *settle_format(struct settings *settings, enum export_format *format)
{
	struct input_wishes *wishes = &settings->input.wishes;

	TRY(export_target__format(settings->format, settings->output, format));
	if (!*format)
		return error__usage(
			"no format was given; add --format " EXPORT_FORMATS
			", or -o with a name that ends in .folded, .html, .svg or .pb.gz");
	if (*format == EXPORT_PPROF && !settings->output && isatty(STDOUT_FILENO))
		return error__usage("pprof's format is not for a terminal; add -o profile.pb.gz");

	settings->view.filter.no_branches = true;
	wishes->branches = false;
	wishes->stacks = true;
	wishes->inlines = !settings->view.filter.scope.no_inlines;
	wishes->lines = *format == EXPORT_PPROF;
	if (*format == EXPORT_HTML && !wishes->time_step)
		wishes->time_step = PAGE_DATA_TIME_STEP;
	return NULL;
}

/* A picture is handed on, so it does not say what folder its input was in. */
static char *title_of(const path_vec *inputs)
{
	const char *first = strcmp(inputs->at[0], "-") ? basename(inputs->at[0]) : "Profile";

	return inputs->len > 1 ? alloc__format("%s and %zu more", first, inputs->len - 1)
			       : alloc__string(first);
}

struct error *cmd_export(struct settings *settings, int *status __unused_arg)
{
	OWNED(profile__free) struct profile *profile = NULL;
	CLEANUP(output__close) struct output output = { 0 };
	const struct filter *filter = &settings->view.filter;
	enum export_format format;
	event_id event, end;

	TRY(settle_format(settings, &format));
	TRY(load__profile(settings, &settings->inputs, &profile));
	TRY(show__pick_events(settings, profile, &event, &end));
	TRY(output__open(&output, settings->output ?: "-", DEFFILEMODE, false));
	warn_of_missing_names(profile);

	OWNED(free) char *title = title_of(&settings->inputs);
	if (format == EXPORT_HTML)
		html__write(output.stream, profile, filter, event, end, title);
	else if (format == EXPORT_SVG)
		svg__write(output.stream, profile, filter, event, title);
	else if (format == EXPORT_PPROF)
		pprof__write_events(output.stream, profile, filter, event, end);
	else
		folded__write(output.stream, profile, filter, event);
	return output__publish(&output);
}
