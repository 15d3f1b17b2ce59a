#include <math.h>

#include "base/clock.h"
#include "base/parse.h"
#include "cli/options.h"

#define MIN_ROTATION 0.01
#define MAX_ROTATION 1e9

static struct error *set_rotation(void *field, const char *value)
{
	static const struct {
		const char *name;
		double seconds;
	} units[] = { { "", 1 },     { "ms", 1e-3 }, { "s", 1 },    { "m", 60 },
		      { "min", 60 }, { "h", 3600 },  { "d", 86400 } };
	char *name;
	double amount = strtod(value, &name);

	array__for_each(unit, units) {
		double seconds = amount * unit->seconds;

		if (!strcmp(name, unit->name) && seconds >= MIN_ROTATION &&
		    seconds <= MAX_ROTATION) {
			*(u64 *)field = llround(seconds * SECOND);
			return NULL;
		}
	}
	return error__usage("'%s' is not a duration of 10ms or more, such as 30s, 5m or 1h", value);
}

static struct error *set_keep(void *field, const char *value)
{
	return parse__integer(value, 1, INT32_MAX, field);
}

static struct error *set_colour(void *field, const char *value)
{
	static const char *const words[] = {
		[COLOUR_AUTO] = "auto", [COLOUR_ALWAYS] = "always", [COLOUR_NEVER] = "never"
	};

	array__for_each(word, words) {
		if (!strcmp(value ?: "always", *word)) {
			*(enum colour_choice *)field = word - words;
			return NULL;
		}
	}
	return error__usage("'%s' is not always, never or auto", value);
}

/* clang-format off */
const struct option_spec io_options[] = {
	{ 'i', "input", "FILE", IN_READ & ~IN_DIFF, option__path, FIELD(inputs),
	  "a recording, perf.data, folded text or -; several merge" },
	{ 0, "symfs", "DIR", IN_READ, option__text, FIELD(symfs),
	  "look for binaries and debug files under DIR" },
	{ 0, "kallsyms", "FILE", IN_READ, option__text, FIELD(input.kallsyms),
	  "the kernel's symbols, for a perf.data from elsewhere" },
	{ 'o', "output", "FILE", IN_BARE, option__text, FIELD(output),
	  "also save a recording" },
	{ 'o', "output", "FILE", IN_RECORD, option__text, FIELD(output),
	  "the recording, or - (" DEFAULT_RECORDING ")" },
	{ 0, "rotate", "DURATION", IN_RECORD, set_rotation, FIELD(saving.rotate),
	  "write a series, FILE.TIME: one each 30s, 5m, 1h" },
	{ 0, "keep", "N", IN_RECORD, set_keep, FIELD(saving.keep),
	  "delete all but the last N of the series" },
	{ 0, "format", "pprof", IN_RECORD, option__text, FIELD(format),
	  "write pprof's format, and no recording" },
	{ 'o', "output", "FILE", IN_EXPORT, option__text, FIELD(output),
	  "where to write (standard output)" },
	{ 0, "format", "FORMAT", IN_EXPORT, option__text, FIELD(format),
	  "folded|html|svg|pprof; or by the ending of -o" },
	{ 0, "stdio", NULL, IN_ROWS | IN_ANNOTATE, option__flag, FIELD(stdio),
	  "print text, also on a terminal" },
	{ 0, "stdio-color", "[WHEN]", IN_REPORT | IN_ANNOTATE, set_colour, FIELD(colour),
	  "colour the text: always|never|auto" },
	{ 0, "tui", NULL, IN_TABLE | IN_ANNOTATE, option__flag, FIELD(tui),
	  "open the browser" },
	{ 0, "json", NULL, (IN_ROWS | IN_ANNOTATE) & ~IN_TOP, option__flag, FIELD(json),
	  "print JSON" },
	{ 0, "header", NULL, IN_BARE | IN_REPORT, option__flag, FIELD(header),
	  "first say where and how it was recorded" },
	{ 0, "header-only", NULL, IN_REPORT, option__flag, FIELD(header_only),
	  "say only where and how it was recorded" },
	{ 0, "stats", NULL, IN_CAPTURE, option__flag, FIELD(stats),
	  "print the ledger, and what bpfprof cost" },
	{ 0, "stats", NULL, IN_REPORT, option__flag, FIELD(stats),
	  "print the ledger" },
	{ 'q', "quiet", NULL, IN_ALL, option__flag, FIELD(quiet),
	  "print only results, warnings and errors" },
	{ 'I', "show-info", NULL, IN_REPORT, option__flag, FIELD(header), NULL },
	/* perf's words for what we do anyway, or for what changes only its layout. */
	{ 'f', "force", NULL, IN_READ, option__ignore, ALL_FIELDS, NULL },
	{ 'v', "verbose", NULL, IN_REPORT, option__ignore, ALL_FIELDS, NULL },
	{ 'm', "modules", NULL, IN_REPORT, option__ignore, ALL_FIELDS, NULL },
	{ 'w', "column-widths", "WIDTH,...", IN_REPORT, option__ignore, ALL_FIELDS, NULL },
	{ 0, "demangle", NULL, IN_REPORT, option__ignore, ALL_FIELDS, NULL },
	{ 0, "group", NULL, IN_REPORT, option__ignore, ALL_FIELDS, NULL },
	{ 0, "no-group", NULL, IN_REPORT, option__ignore, ALL_FIELDS, NULL },
	{ 0, "skip-empty", NULL, IN_REPORT, option__ignore, ALL_FIELDS, NULL },
	{ 0, "no-itrace", NULL, IN_REPORT, option__ignore, ALL_FIELDS, NULL },
	{ 'h', "help", NULL, IN_ALL, option__flag, FIELD(help),
	  "print this help" },
	{ 0, "version", NULL, IN_BARE, option__flag, FIELD(version),
	  "print the version" },
	{ 0 },
};
/* clang-format on */
