/* All that a command line says. Each layer below is handed only its own part. */
#pragma once

#include "capture/capture.h"
#include "formats/annotator.h"
#include "formats/input_options.h"
#include "ui/text/annotation_text.h"
#include "ui/text/diff_table.h"

#define DEFAULT_RECORDING "bpfprof.data"
#define TOP_USUAL_KEYS "dso,symbol"
#define DIFF_SORT_DEFAULT "dso,symbol"

/* What the options said of the view, where the outcome depends on several of them. */
struct view_words {
	/* The keys that --sort replaces or adds to, where they are not SORT_DEFAULT. */
	const char *usual_keys;
	const char *sort, *parent, *event;
	bool order_given, limit_given, inverted;
};

enum colour_choice {
	COLOUR_AUTO,
	COLOUR_ALWAYS,
	COLOUR_NEVER,
};

/* How `record` saves. */
struct saving {
	/* How long each file of a series lasts, and how many stay. Zero for no series; for all. */
	u64 rotate, keep;
	bool pprof;
};

struct top_options {
	bool zero;
	/* How many rows a table has in text; zero for the usual number. */
	u64 entries;
};

struct diff_options {
	/* The runs of the two sides, if they were named so. */
	path_vec old, new;
	/* What --time said, if it has a part for each file. */
	const char *times;
	struct diff_choice choice;
	bool order_given;
	struct diff_columns columns;
	/* Whether growth beyond `limit`, in percent of the old total, is a failure. */
	bool gate;
	double limit;
};

struct annotate_options {
	const char *symbol;
	bool skip_missing;
	/* It has no servers, and its finder comes when the settings are settled. */
	struct annotator annotator;
	struct annotation_layout layout;
};

struct settings {
	/* When bpfprof began, since 1970. */
	u64 started;
	struct capture_options capture;
	struct saving saving;
	struct view view;
	struct view_words words;
	struct table_style table;
	enum colour_choice colour;
	struct top_options top;
	struct diff_options diff;
	struct annotate_options annotate;
	path_vec inputs;
	/* Once settled, it has what the view needs and a finder. A command may wish for more. */
	struct input_options input;
	/* The words that are no options, up to a NULL. */
	char *const *arguments;
	const char *output, *format, *symfs;
	bool stdio, tui, json, header, header_only, stats, quiet, help, version;
};

void settings__init(struct settings *settings);
void settings__free(struct settings *settings);
/* Works out the view, once all options have been read. */
__must_check struct error *settings__settle(struct settings *settings);
/* Fails if the view needs what the profile lacks. Branches have usual keys of their own. */
__must_check struct error *settings__fit(struct settings *settings, const struct profile *profile);
/* One that colours as the options say. */
struct pen settings__pen(const struct settings *settings, FILE *out);
