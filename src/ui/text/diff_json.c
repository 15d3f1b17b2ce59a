#include "ui/text/diff_json.h"

#include <inttypes.h>
#include <math.h>

#include "ui/text/json_text.h"

/* A member that is a list, with what the statement prints for each `side` from `first` on. */
#define PRINT_SIDES(out, diff, name, first, ...)                                \
	do {                                                                    \
		fprintf(out, ",\"%s\":[", name);                                \
		for (size_t side = (first); side < (diff)->sides.len; side++) { \
			fputs(side > (first) ? "," : "", out);                  \
			__VA_ARGS__;                                            \
		}                                                               \
		fputc(']', out);                                                \
	} while (0)

static void print_real(FILE *out, const char *name, double number)
{
	if (name)
		fprintf(out, ",\"%s\":", name);
	if (isfinite(number))
		fprintf(out, "%.15g", number);
	else
		fputs("null", out);
}

static const char *truth(bool value)
{
	return value ? "true" : "false";
}

static void print_change(FILE *out, const struct diff *diff, diff_row_id id, size_t side)
{
	static const char *const methods[] = {
		[DIFF_COST] = "cost",	[DIFF_DELTA] = "delta", [DIFF_DELTA_ABS] = "delta",
		[DIFF_RATIO] = "ratio", [DIFF_WDIFF] = "wdiff",
	};

	json__string(out, "{", "presence", diff_presences[diff__presence(diff, id, side)]);
	fprintf(out, ",\"significant\":%s", truth(diff__cell(diff, id, side)->significant));
	print_real(out, "growth", diff__growth(diff, id, side));
	print_real(out, methods[diff->choice.method], diff__change(diff, id, side));
	if (id != DIFF_TOTAL)
		print_real(out, "displacement", diff__displacement(diff, id, side));
	fputc('}', out);
}

static void print_measures(FILE *out, const struct diff *diff, diff_row_id id)
{
	const struct diff_cell *cells = diff__cell(diff, id, 0);
	bool significant = false;

#define PRINT_MEANS(name, count)        \
	PRINT_SIDES(out, diff, name, 0, \
		    fprintf(out, "%" PRIu64, diff__mean(diff, side, cells[side].count)))
	PRINT_MEANS("samples", self.samples);
	PRINT_MEANS("period", self.period);
	if (diff->view->children && id != DIFF_TOTAL) {
		PRINT_MEANS("children_samples", total.samples);
		PRINT_MEANS("children_period", total.period);
	}
#undef PRINT_MEANS
	PRINT_SIDES(out, diff, "cost", 0, print_real(out, NULL, cells[side].cost));
	for (size_t side = 1; side < diff->sides.len; side++)
		significant |= cells[side].significant;
	fprintf(out, ",\"significant\":%s", truth(significant));
	PRINT_SIDES(out, diff, "changes", 1, print_change(out, diff, id, side));
}

static void print_entries(FILE *out, const struct diff *diff)
{
	const struct view *view = diff->view;
	bool after_leaf = false;
	u32 open = 0;

	vec__for_each(id, &diff->lines) {
		u32 last = diff->rows.at[*id].level, first = view->hierarchy ? last : 0;

		if (after_leaf && open == first)
			fputc(',', out);
		json__close_down_to(out, &open, first, ",");
		for (u32 level = first; level <= last; level++)
			json__string(out, level == first ? "\n{\"keys\":{" : ",",
				     view->order.levels[level].spelling,
				     diff__text(diff, *id, level));
		fputc('}', out);
		print_measures(out, diff, *id);
		after_leaf = diff__is_leaf(diff, *id);
		fputs(after_leaf ? "}" : ",\"entries\":[", out);
		open += !after_leaf;
	}
	json__close_down_to(out, &open, 0, "");
}

static void print_runs(FILE *out, const struct diff *diff, struct diff_side side)
{
	for (size_t i = side.first; i < side.first + side.runs; i++) {
		const struct diff_run *run = &diff->runs.at[i];

		json__string(out, i == side.first ? "[{" : ",{", "file", diff->inputs->at[i].name);
		json__count(out, run->counts.at[DIFF_TOTAL].total);
		json__number(out, "duration_ns", run->duration);
		fputc('}', out);
	}
	fputc(']', out);
}

static void print_event(FILE *out, const struct diff *diff, bool first)
{
	json__string(out, first ? "{" : ",{", "name", diff->event);
	json__string(out, ",", "unit", diff_units[diff->unit]);
	fprintf(out, ",\"per_second\":%s", truth(diff->per_second));
	PRINT_SIDES(out, diff, "runs", 0, print_runs(out, diff, diff->sides.at[side]));
	print_measures(out, diff, DIFF_TOTAL);
	fputs(",\"entries\":[", out);
	print_entries(out, diff);
	fputs("]}", out);
}

void diff_json__print(FILE *out, const diff_vec *diffs)
{
	fputs("{\"events\":[", out);
	vec__for_each(diff, diffs)
		print_event(out, *diff, diff == diffs->at);
	fputs("]}\n", out);
}
