#include "cli/options.h"

static struct error *set_input(void *field, const char *value)
{
	return *(const char **)field ? error__usage("cannot read several inputs at once; name one")
				     : option__text(field, value);
}

/* clang-format off */
const struct option_spec io_options[] = {
	{ 'i', "input", "FILE", IN_REPORT | IN_EXPORT, set_input, FIELD(input),
	  "the recording, or - (" DEFAULT_RECORDING ")" },
	{ 'o', "output", "FILE", IN_BARE, option__text, FIELD(output),
	  "also save a recording" },
	{ 'o', "output", "FILE", IN_RECORD, option__text, FIELD(output),
	  "the recording, or - (" DEFAULT_RECORDING ")" },
	{ 'o', "output", "FILE", IN_EXPORT, option__text, FIELD(output),
	  "where to write (standard output)" },
	{ 0, "format", "FORMAT", IN_EXPORT, option__text, FIELD(format),
	  "folded: one line for each distinct stack" },
	{ 0, "stdio", NULL, IN_TABLE, option__unflag, FIELD(json),
	  "print text (default)" },
	{ 0, "json", NULL, IN_TABLE, option__flag, FIELD(json),
	  "print JSON" },
	{ 0, "stats", NULL, IN_CAPTURE, option__flag, FIELD(stats),
	  "print the ledger, and what bpfprof cost" },
	{ 0, "stats", NULL, IN_REPORT, option__flag, FIELD(stats),
	  "print the ledger" },
	{ 'q', "quiet", NULL, IN_ALL, option__flag, FIELD(quiet),
	  "print only results, warnings and errors" },
	{ 'f', "force", NULL, IN_REPORT, option__ignore, ALL_FIELDS, NULL },
	{ 'h', "help", NULL, IN_ALL, option__flag, FIELD(help),
	  "print this help" },
	{ 0, "version", NULL, IN_BARE, option__flag, FIELD(version),
	  "print the version" },
	{ 0 },
};
/* clang-format on */
