#include <math.h>

#include "base/clock.h"
#include "base/parse.h"
#include "cli/options.h"

static struct error *set_max_stack(void *field, const char *value)
{
	u64 depth;

	TRY(parse__integer(value, 1, INT32_MAX, &depth));
	*(u32 *)field = depth;
	return NULL;
}

static struct error *set_percentage(void *relative, const char *value)
{
	*(bool *)relative = !strcmp(value, "relative");
	if (!*(bool *)relative && strcmp(value, "absolute"))
		return error__usage("'%s' is not absolute or relative", value);
	return NULL;
}

static struct error *set_separator(void *field, const char *value)
{
	return option__text(field, strcmp(value, "\\t") ? value : "\t");
}

static struct error *set_times(void *ranges, const char *value)
{
	return time_ranges__parse(ranges, value);
}

static struct error *set_quantum(void *field, const char *value)
{
	static const struct {
		const char *name;
		u64 size;
	} units[] = { { "s", SECOND }, { "ms", MILLISECOND }, { "us", MICROSECOND } };
	OWNED(free) char *number = alloc__prefix(value, strspn(value, "0123456789."));
	const char *rest = value + strlen(number) + strspn(value + strlen(number), " ");
	double amount;

	array__for_each(unit, units) {
		if (strcmp(rest, unit->name))
			continue;
		TRY(parse__real(number, (double)MICROSECOND / unit->size, 1e9, &amount));
		*(u64 *)field = llround(amount * unit->size);
		return NULL;
	}
	return error__usage("'%s' is not a time such as 2s, 100ms or 500us", value);
}

static struct error *set_through(void *filter, const char *value)
{
	return filter__set_through(filter, value);
}

static struct error *set_callers(void *field, const char *value)
{
	struct neighbours *neighbours = field;

	return neighbours->symbol
		       ? error__usage(
				 "only one function's callers or callees can be shown at a time")
		       : option__text(&neighbours->symbol, value);
}

static struct error *set_callees(void *neighbours, const char *value)
{
	((struct neighbours *)neighbours)->callees = true;
	return set_callers(neighbours, value);
}

static struct error *set_chain_part(struct settings *settings, const char *part)
{
	static const char *const styles[] = {
		[CHAINS_NONE] = "none", [CHAINS_GRAPH] = "graph",   [CHAINS_FRACTAL] = "fractal",
		[CHAINS_FLAT] = "flat", [CHAINS_FOLDED] = "folded",
	};
	static const char *const values[] = {
		[CHAIN_PERCENT] = "percent", [CHAIN_PERIOD] = "period", [CHAIN_COUNT] = "count"
	};
	struct view *view = &settings->view;

	array__for_each(value, values) {
		if (!strcmp(part, *value)) {
			view->chain_value = value - values;
			return NULL;
		}
	}
	array__for_each(style, styles) {
		if (!strcmp(part, *style)) {
			view->chain_style = style - styles;
			return NULL;
		}
	}
	if (!strcmp(part, "caller") || !strcmp(part, "callee")) {
		view->chain_order =
			strcmp(part, "caller") ? CHAIN_CALLEE_FIRST : CHAIN_CALLER_FIRST;
		settings->words.order_given = true;
		return NULL;
	}
	if (strchr("0123456789.", *part)) {
		/* A second number is perf's limit to the chains that it prints. We show all. */
		if (settings->words.limit_given)
			return NULL;
		settings->words.limit_given = true;
		return option__percent(&view->chain_limit, part);
	}
	/* perf's word for what we do anyway. */
	if (!strcmp(part, "function"))
		return NULL;
	return error__usage(
		"'%s' is not graph, fractal, flat, folded, none, a percentage, caller or callee; "
		"nor percent, period or count",
		part);
}

static struct error *set_chains(void *field, const char *value)
{
	struct settings *settings = field;
	OWNED(free) char *parts = alloc__string(value && !is_recording_method(value) ? value : "");
	char *rest;

	if (*parts)
		settings->words.limit_given = false;
	if (settings->view.chain_style == CHAINS_NONE)
		settings->view.chain_style = CHAINS_GRAPH;
	for (char *part = strtok_r(parts, ", ", &rest); part; part = strtok_r(NULL, ", ", &rest))
		TRY(set_chain_part(settings, part));
	return NULL;
}

#define CHAIN_HELP "graph|fractal|flat|folded, MIN%, caller|callee"

/* clang-format off */
const struct option_spec row_options[] = {
	{ 's', "sort", "KEYS", IN_DIFF, option__text, FIELD(words.sort),
	  "group by these (" DIFF_SORT_DEFAULT "); +KEY adds" },
	{ 's', "sort", "KEYS", IN_TABLE, option__text, FIELD(words.sort),
	  "group by these (" SORT_DEFAULT "); +KEY adds" },
	{ 'H', "hierarchy", NULL, IN_ROWS, option__flag, FIELD(view.hierarchy),
	  "nest the rows, a level for each key" },
	{ 0, "children", NULL, IN_ROWS, option__flag, FIELD(view.children),
	  "count a sample in every row of its stack" },
	{ 0, "no-children", NULL, IN_ROWS, option__unflag, FIELD(view.children),
	  "count a sample only where it fell (default)" },
	{ 0, "percent-limit", "P", IN_ROWS, option__percent, FIELD(view.row_limit),
	  "leave out the rows below this share" },
	{ 0, "percentage", "absolute|relative", IN_ROWS, set_percentage, FIELD(view.relative),
	  "shares of all, or of what the filters show" },
	{ 0, "callers", "SYMBOL", IN_ROWS, set_callers, FIELD(view.filter.neighbours),
	  "the rows are what calls this function" },
	{ 0, "callees", "SYMBOL", IN_ROWS, set_callees, FIELD(view.filter.neighbours),
	  "the rows are what this function calls" },
	{ 0, "no-branch-stack", NULL, IN_ROWS, option__flag, FIELD(view.filter.no_branches),
	  "count samples, though they have branches" },
	{ 'b', "branch-stack", NULL, IN_REPORT, option__unflag, FIELD(view.filter.no_branches),
	  NULL },
	{ 0, "time-quantum", "TIME", IN_ROWS, set_quantum, FIELD(view.time_quantum),
	  "what the key time rounds down to (100ms)" },
	{ 'g', "call-graph", "[TYPE,MIN,ORDER]", IN_REPORT, set_chains, ALL_FIELDS, CHAIN_HELP },
	{ 'g', "callchain", NULL, IN_TABLE, set_chains, ALL_FIELDS,
	  "show each row's call chains" },
	{ 0, "call-graph", "TYPE,MIN,ORDER", IN_LIVE, set_chains, ALL_FIELDS, CHAIN_HELP },
	{ 'G', "inverted", NULL, IN_REPORT, option__flag, FIELD(words.inverted),
	  "show chains in the other order" },
	{ 0, "max-stack", "N", IN_ROWS, set_max_stack, FIELD(view.filter.scope.max_frames),
	  "use only the N innermost frames" },
	{ 0, "inline", NULL, IN_FILTER, option__unflag, FIELD(view.filter.scope.no_inlines),
	  "show inlined functions as frames (default)" },
	{ 0, "no-inline", NULL, IN_FILTER, option__flag, FIELD(view.filter.scope.no_inlines),
	  "leave inlined functions out" },
	{ 'n', "show-nr-samples", NULL, IN_TABLE, option__flag, FIELD(table.columns.samples),
	  "add a column of samples" },
	{ 0, "show-total-period", NULL, IN_TABLE, option__flag, FIELD(table.columns.period),
	  "add a column of periods" },
	{ 0, "show-cpu-utilization", NULL, IN_TABLE, option__flag, FIELD(table.columns.modes),
	  "split shares into sys and usr" },
	{ 0, "showcpuutilization", NULL, IN_TABLE, option__flag, FIELD(table.columns.modes), NULL },
	{ 'F', "fields", "KEYS", IN_TABLE, option__text, FIELD(table.columns.fields),
	  "these columns, also overhead|sample|period; +KEY adds" },
	{ 't', "field-separator", "SEP", IN_ROWS, set_separator, FIELD(table.separator),
	  "put SEP between cells, and no padding" },
	{ 0 },
};

const struct option_spec filter_options[] = {
	{ 'c', "comms", "COMM,...", IN_FILTER, option__names, FIELD(view.filter.comms),
	  "only these commands" },
	{ 'd', "dsos", "DSO,...", IN_FILTER, option__names, FIELD(view.filter.dsos),
	  "only samples in these binaries" },
	{ 'S', "symbols", "SYMBOL,...", IN_FILTER, option__names, FIELD(view.filter.symbols),
	  "only samples in these functions" },
	{ 0, "pid", "PID,...", IN_FILTER, option__ids, FIELD(view.filter.pids),
	  "only these processes" },
	{ 0, "tid", "TID,...", IN_FILTER, option__ids, FIELD(view.filter.tids),
	  "only these threads" },
	{ 'C', "cpu", "CPUS", IN_FILTER, option__cpus, FIELD(view.filter.cpus),
	  "only these CPUs" },
	{ 0, "time", "RANGE", IN_FILTER & ~IN_DIFF, set_times, FIELD(view.filter.times),
	  "only FROM,TO in seconds, or 10%-50% of the run" },
	{ 0, "through", "REGEX", IN_FILTER, set_through, FIELD(view.filter),
	  "only samples whose stack holds a match" },
	{ 0, "event", "NAME", IN_READ, option__text, FIELD(words.event),
	  "only this event" },
	{ 'p', "parent", "REGEX", IN_FILTER, option__text, FIELD(words.parent),
	  "group by the innermost frame that matches" },
	{ 'x', "exclude-other", NULL, IN_FILTER, option__flag, FIELD(view.filter.exclude_other),
	  "only samples with a frame that matches --parent" },
	{ 'U', "hide-unresolved", NULL, IN_FILTER, option__flag, FIELD(view.filter.hide_nameless),
	  "only samples in functions that have a name" },
	{ 0 },
};
/* clang-format on */
