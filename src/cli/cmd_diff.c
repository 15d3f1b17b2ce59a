#include <sys/stat.h>

#include "base/output.h"
#include "cli/commands.h"
#include "cli/diff_load.h"
#include "cli/export_target.h"
#include "cli/say.h"
#include "ui/text/diff_json.h"
#include "ui/web/html.h"

#define EXIT_REGRESSION 3
#define MAX_REGRESSIONS_TOLD 10

static struct error *settle_format(struct settings *settings, enum export_format *format)
{
	OWNED(error__free)
	struct error *unknown = export_target__format(settings->format, settings->output, format);

	if (unknown || (*format && *format != EXPORT_HTML))
		return error__usage(
			"diff cannot write '%s'; it writes text, --json or --format html",
			settings->format ?: settings->output);
	if (!*format)
		return NULL;
	if (settings->json)
		return error__usage("a page is no JSON; leave out --json, or the page");
	settings->input.wishes.stacks = true;
	settings->input.wishes.inlines |= !settings->view.filter.scope.no_inlines;
	return NULL;
}

static void print_diffs(FILE *out, const struct settings *settings, const diff_vec *diffs)
{
	if (settings->json)
		diff_json__print(out, diffs);
	vec__for_each(diff, diffs) {
		if (!(*diff)->lines.len && diff__has(*diff, DIFF_TOTAL, 0) && !settings->quiet)
			say("no rows of '%s' pass the filters and limits; names must match exactly",
			    (*diff)->event);
		if (settings->json)
			continue;
		if (diff != diffs->at)
			fputc('\n', out);
		diff_table__print(pen__for(out), *diff, settings->diff.columns, &settings->table);
	}
}

static char *row_name(const struct diff *diff, diff_row_id id)
{
	if (id == DIFF_TOTAL)
		return alloc__string("the total");

	char *name = alloc__string(diff__text(diff, id, 0));
	for (size_t level = 1; level <= diff->rows.at[id].level; level++) {
		OWNED(free) char *before = name;

		name = alloc__format("%s %s", before, diff__text(diff, id, level));
	}
	return name;
}

/* Looks at every row, shown or not. `*count` runs on from diff to diff. */
static void tell_regressions(const struct diff *diff, size_t side, double limit, size_t *count)
{
	struct diff_side runs = diff->sides.at[side];

	for (diff_row_id id = DIFF_TOTAL; id < diff->rows.len; id++) {
		if (!diff__regressed(diff, id, side, limit) || ++*count > MAX_REGRESSIONS_TOLD)
			continue;

		OWNED(free) char *name = row_name(diff, id);
		const char *where =
			runs.runs > 1 ? "the new runs" : diff->inputs->at[runs.first].name;

		if (diff__has(diff, DIFF_TOTAL, 0))
			say("regression in %s: %s grew by %.1f%% of the old total of '%s'", where,
			    name, diff__growth(diff, id, side), diff->event);
		else
			say("regression in %s: %s grew from no '%s' at all", where, name,
			    diff->event);
	}
}

static bool any_regression(const diff_vec *diffs, double limit)
{
	size_t count = 0;

	vec__for_each(diff, diffs) {
		for (size_t side = 1; side < (*diff)->sides.len; side++)
			tell_regressions(*diff, side, limit, &count);
	}
	if (count > MAX_REGRESSIONS_TOLD)
		say("and %zu more regressions", count - MAX_REGRESSIONS_TOLD);
	return count;
}

struct error *cmd_diff(struct settings *settings, int *status)
{
	CLEANUP(runs__free) run_vec runs = { 0 };
	CLEANUP(diffs__free) diff_vec diffs = { 0 };
	CLEANUP(output__close) struct output output = { 0 };
	enum export_format format;

	TRY(settle_format(settings, &format));
	TRY(diff_load__runs(settings, &runs));
	TRY(diff_load__compare(settings, &runs, &diffs));
	TRY(output__open(&output, settings->output ?: "-", DEFFILEMODE, false));
	if (format == EXPORT_HTML)
		html__write_diffs(output.stream, &diffs);
	else
		print_diffs(output.stream, settings, &diffs);
	TRY(output__publish(&output));
	if (settings->diff.gate && any_regression(&diffs, settings->diff.limit))
		*status = EXIT_REGRESSION;
	return NULL;
}
