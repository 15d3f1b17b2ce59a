#include <sys/stat.h>

#include "base/output.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/show.h"
#include "cli/warnings.h"
#include "formats/folded.h"

static bool is_same_file(const char *left, const char *right)
{
	struct stat a, b;

	return !stat(left, &a) && !stat(right, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

struct error *cmd_export(struct settings *settings, int *status __unused_arg)
{
	OWNED(profile__free) struct profile *profile = NULL;
	CLEANUP(output__close) struct output output = { 0 };
	const char *path = settings->output ?: "-";
	event_id event, end;

	if (!settings->format)
		return error__usage("no format was given; add --format folded");
	if (strcmp(settings->format, "folded"))
		return error__usage("unknown format '%s'; use --format folded", settings->format);
	load__default_input(&settings->inputs);
	vec__for_each(input, &settings->inputs) {
		if (is_same_file(path, *input))
			return error__usage("%s is the recording itself; name another file with -o",
					    path);
	}

	settings->view.filter.no_branches = true;
	settings->input.wishes.stacks = true;
	settings->input.wishes.inlines = !settings->view.filter.scope.no_inlines;
	TRY(load__profile(settings, &settings->inputs, &profile));
	TRY(show__pick_events(settings, profile, &event, &end));
	TRY(output__open(&output, path, DEFFILEMODE, false));
	warn_of_missing_names(profile);
	folded__write(output.stream, profile, &settings->view.filter, event);
	return output__publish(&output);
}
