#include "cli/downloads.h"

#include "cli/say.h"
#include "ui/text/pen.h"

static void show_nothing(const char *name __unused_arg, long done __unused_arg,
			 long total __unused_arg)
{
}

static void show_progress(const char *name, long done, long total)
{
	struct pen pen = pen__for(stderr);

	if (pen.width == TEXT_UNLIMITED) {
		if (done < 0)
			say("asked debuginfod for the debug file of %s", name);
		return;
	}
	pen.width--;
	if (done >= 0)
		pen__format(&pen, "bpfprof: downloading %.1f of %.1f MiB for %s",
			    (double)done / MIB, (double)total / MIB, name);
	fputs("\033[K\r", stderr);
}

struct debuginfod *downloads__open(bool quiet)
{
	struct debuginfod *servers;
	OWNED(error__free)
	struct error *error = debuginfod__open(quiet ? show_nothing : show_progress, &servers);

	if (error)
		say("warning: %s", error->message);
	return servers;
}
