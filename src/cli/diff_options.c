#include "base/parse.h"
#include "cli/options.h"

#define MAX_GROWTH_LIMIT 1e6
#define WDIFF "wdiff:"

static struct error *parse_weight(const char *text, s64 *weight)
{
	bool negative = *text == '-';
	u64 size;

	TRY(parse__integer(text + negative, 1, INT32_MAX, &size));
	*weight = negative ? -(s64)size : (s64)size;
	return NULL;
}

static struct error *set_method(void *field, const char *value)
{
	static const char *const names[] = { [DIFF_COST] = "cost",
					     [DIFF_DELTA] = "delta",
					     [DIFF_DELTA_ABS] = "delta-abs",
					     [DIFF_RATIO] = "ratio" };
	struct diff_choice *choice = field;
	const char *comma = strchr(value, ',');

	array__for_each(name, names) {
		if (!strcmp(value, *name)) {
			choice->method = name - names;
			return NULL;
		}
	}
	if (!starts_with(value, WDIFF) || !comma)
		return error__usage("'%s' is not cost, delta, delta-abs, ratio or wdiff:A,B",
				    value);

	OWNED(free) char *first = alloc__prefix(value, comma - value);
	choice->method = DIFF_WDIFF;
	TRY(parse_weight(first + strlen(WDIFF), &choice->weights[0]));
	return parse_weight(comma + 1, &choice->weights[1]);
}

static struct error *set_order(void *field, const char *value)
{
	struct diff_options *options = field;
	u64 side;

	if (strchr(value, '.'))
		return error__usage("as in perf diff, this is the order; write to %s with --output",
				    value);
	TRY(parse__integer(value, 0, INT32_MAX, &side));
	options->choice.order = side;
	options->order_given = true;
	return NULL;
}

static struct error *set_limit(void *field, const char *value)
{
	struct diff_options *options = field;
	size_t length = strlen(value);
	OWNED(free)
	char *number = alloc__prefix(value, length - (length && value[length - 1] == '%'));

	options->gate = true;
	return parse__real(number, 0, MAX_GROWTH_LIMIT, &options->limit);
}

/* The view gets the ranges of all files, so that it asks for times. */
static struct error *set_times(void *field, const char *value)
{
	struct settings *settings = field;
	OWNED(free) char *parts = alloc__string(value);

	settings->diff.times = strchr(value, ':') ? value : NULL;
	for (char *rest = parts; rest;)
		TRY(time_ranges__parse(&settings->view.filter.times, strsep(&rest, ":")));
	return NULL;
}

/* clang-format off */
const struct option_spec diff_options[] = {
	{ 0, "old", "FILE...", IN_DIFF, option__path, FIELD(diff.old),
	  "the runs of the old side" },
	{ 0, "new", "FILE...", IN_DIFF, option__path, FIELD(diff.new),
	  "the runs of the new side" },
	{ 0, "fail-above", "P", IN_DIFF, set_limit, FIELD(diff),
	  "exit 3 on a significant rise of over P% of the total" },
	{ 0, "format", "html", IN_DIFF, option__text, FIELD(format),
	  "a flame graph, coloured by change" },
	{ 0, "output", "FILE", IN_DIFF, option__text, FIELD(output),
	  "where to write; FILE.html needs no --format" },
	{ 'c', "compute", "METHOD", IN_DIFF, set_method, FIELD(diff.choice),
	  "cost|delta|delta-abs|ratio, or wdiff:A,B (cost)" },
	{ 'o', "order", "N", IN_DIFF, set_order, FIELD(diff),
	  "sort by the Nth change (1), or by the old cost (0)" },
	{ 'b', "baseline-only", NULL, IN_DIFF, option__flag, FIELD(diff.choice.paired_only),
	  "leave out new and vanished rows" },
	{ 'p', "period", NULL, IN_DIFF, option__flag, FIELD(diff.columns.period),
	  "add columns of periods" },
	{ 0, "show-total-period", NULL, IN_DIFF, option__flag, FIELD(diff.columns.period), NULL },
	{ 'n', "show-nr-samples", NULL, IN_DIFF, option__flag, FIELD(diff.columns.samples),
	  "add columns of samples" },
	{ 'v', "verbose", NULL, IN_DIFF, option__flag, FIELD(diff.columns.samples), NULL },
	{ 'F', "formula", NULL, IN_DIFF, option__flag, FIELD(diff.columns.formula),
	  "show how -c's column is worked out" },
	{ 0, "displacement", NULL, IN_DIFF, option__flag, FIELD(diff.columns.displacement),
	  "add a column of old rank less new rank" },
	{ 0, "time", "RANGE[:RANGE]", IN_DIFF, set_times, ALL_FIELDS,
	  "only FROM,TO in seconds, or 10%-50%; one for each file" },
	{ 'C', NULL, "COMM,...", IN_DIFF, option__names, FIELD(view.filter.comms),
	  "the same as --comms" },
	{ 0 },
};
/* clang-format on */
