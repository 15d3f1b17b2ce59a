#include <sys/stat.h>

#include "cli/commands.h"
#include "cli/export_target.h"
#include "cli/session.h"

#define DEFAULT_PPROF "bpfprof.pb.gz"

static struct error *settle_saving(struct settings *settings)
{
	struct saving *saving = &settings->saving;
	u64 *interval = &settings->capture.schedule.interval;
	enum export_format format;

	if (settings->format && strcmp(settings->format, "pprof"))
		return error__usage("record cannot write '%s'; use --format pprof, or export the "
				    "recording afterwards",
				    settings->format);
	TRY(export_target__format(settings->format, settings->output, &format));
	saving->pprof = format == EXPORT_PPROF;
	if (!saving->rotate)
		return saving->keep ? error__usage("--keep is for a series; add --rotate DURATION")
				    : NULL;
	if (settings->output && !strcmp(settings->output, "-"))
		return error__usage("a series cannot go to standard output; name a folder with -o");
	/* A file ends with a drain. */
	*interval = howmany(saving->rotate, howmany(saving->rotate, *interval));
	return NULL;
}

static char *output_path(const struct settings *settings)
{
	const char *usual = settings->saving.pprof ? DEFAULT_PPROF : DEFAULT_RECORDING;
	const char *path = settings->output ?: usual;
	struct stat status;

	if (settings->saving.rotate && !*basename(path))
		return alloc__format("%s%s", path, usual);
	if (settings->saving.rotate && !stat(path, &status) && S_ISDIR(status.st_mode))
		return alloc__format("%s/%s", path, usual);
	return alloc__string(path);
}

struct error *cmd_record(struct settings *settings, int *status)
{
	CLEANUP(session_result__free) struct session_result result = { 0 };

	TRY(settle_saving(settings));

	OWNED(free) char *path = output_path(settings);
	TRY(session__run(settings, path, false, &result));
	session__print_stats(settings, &result);
	*status = result.status.command.status;
	return NULL;
}
