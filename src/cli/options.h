/*
 * Options as tables, which give both the parser and the help. The help in turn gives the options of
 * the man pages and of completion. That offers all words that `value` or `help` joins with bars,
 * and knows values by their names, such as FILE, KEYS and SYMBOL: see packaging/completion.bash.
 */
#pragma once

#include "cli/settings.h"

/* The commands that an option belongs to. */
enum {
	IN_BARE = 1 << 0,
	IN_RECORD = 1 << 1,
	IN_REPORT = 1 << 2,
	IN_EXPORT = 1 << 3,
	IN_TOP = 1 << 4,
	IN_DIFF = 1 << 5,
	IN_ANNOTATE = 1 << 6,
	IN_LIST = 1 << 7,
	IN_DOCTOR = 1 << 8,
	/* Those that show what they sample. */
	IN_LIVE = IN_BARE | IN_TOP,
	IN_CAPTURE = IN_LIVE | IN_RECORD,
	/* Those that read files. */
	IN_READ = IN_REPORT | IN_EXPORT | IN_DIFF | IN_ANNOTATE,
	/* Those that show a histogram; and rows of any kind. */
	IN_TABLE = IN_LIVE | IN_REPORT,
	IN_ROWS = IN_TABLE | IN_DIFF,
	IN_FILTER = IN_LIVE | IN_READ,
	IN_ALL = IN_FILTER | IN_RECORD | IN_LIST | IN_DOCTOR,
	/* Those that take words beside their options. */
	IN_ARGUMENTS = IN_DIFF | IN_ANNOTATE | IN_LIST,
};

/* `value` is NULL if the option takes none. */
typedef struct error *option_fn(void *field, const char *value);

struct option_spec {
	/* Either may be missing. Of two options with one letter, the first has it. */
	char letter;
	const char *name;
	/* What the help calls its value: NULL if it takes none, in brackets if it may. */
	const char *value;
	unsigned int commands;
	option_fn *set;
	/* Of the field of struct settings that `set` is given. */
	size_t offset;
	/* NULL to leave it out of the help. */
	const char *help;
};

#define FIELD(name) offsetof(struct settings, name)
/* For an option that sets several fields: `set` is given the settings. */
#define ALL_FIELDS 0

struct option_group {
	const char *title;
	/* Ends with one that has no `set`. */
	const struct option_spec *options;
};

extern const struct option_spec capture_options[], row_options[], filter_options[], io_options[];
extern const struct option_spec top_options[], diff_options[], annotate_options[];

/* Reads the options. The other words, or the command to run, are then those from `*rest` on. */
__must_check struct error *options__parse(unsigned int command, int argc, char **argv,
					  struct settings *settings, int *rest);
void options__print_help(FILE *out, unsigned int command);

option_fn option__flag, option__unflag, option__text, option__ignore;
option_fn option__percent, option__path, option__names, option__ids, option__cpus;
/* Whether a value of --call-graph is one of perf's ways to record. */
bool is_recording_method(const char *value);
