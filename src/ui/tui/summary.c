#include "ui/tui/summary.h"

#include <inttypes.h>

#include "base/clock.h"
#include "ui/text/stats.h"
#include "ui/tui/text_screen.h"

void summary__put_totals(const struct hist *hist, struct line *line)
{
	const struct profile *profile = hist->profile;
	const struct event *event = &profile->events.at[hist->event];

	line__format(line, STYLE_PLAIN, "%s: %" PRIu64 " of event '%s'",
		     filter__counts_branches(&hist->view->filter, event) ? "Branches" : "Samples",
		     hist->whole.samples, profile__text(profile, event->name));
	if (profile->events.len > 1)
		line__format(line, STYLE_PLAIN, " (%u/%zu, Tab)", hist->event + 1,
			     profile->events.len);
	line__format(line, STYLE_PLAIN, ", event count: %" PRIu64, hist->whole.period);
}

void summary__put_ledger(const struct hist *hist, struct line *line)
{
	const struct ledger *ledger = &hist->profile->events.at[hist->event].ledger;
	u64 recorded = ledger->counts[LEDGER_RECORDED], lost = ledger__sum(ledger, ledger_losses);

	line__format(line, STYLE_PLAIN, "Ledger: %" PRIu64 " recorded", recorded);
	if (hist->profile->duration)
		line__format(line, STYLE_PLAIN, " in %.2f s",
			     (double)hist->profile->duration / SECOND);
	line__text(line, STYLE_PLAIN, ", ");
	line__format(line, lost ? STYLE_WARNING : STYLE_PLAIN, "%" PRIu64 " lost", lost);
	if (recorded && !ledger->counts[LEDGER_UNCHECKED])
		line__format(line, STYLE_PLAIN, ", %.2f%% complete stacks",
			     percent(ledger->counts[LEDGER_COMPLETE], recorded));
}

static void put_filter(struct line *line, bool in_force, const char *name)
{
	if (!in_force)
		return;
	line__text(line, STYLE_PLAIN, line->used ? "; " : "Filters: ");
	line__text(line, STYLE_ACCENT, name);
}

static void put_names(struct line *line, const char *name, const string_vec *names)
{
	put_filter(line, names->len, name);
	vec__for_each(each, names)
		line__format(line, STYLE_ACCENT, "%c%s", each == names->at ? ' ' : ',', *each);
}

static void put_numbers(struct line *line, const char *name, const u32_vec *numbers)
{
	put_filter(line, numbers->len, name);
	vec__for_each(each, numbers)
		line__format(line, STYLE_ACCENT, "%c%d", each == numbers->at ? ' ' : ',',
			     (int)*each);
}

static void put_times(struct line *line, const time_range_vec *times)
{
	put_filter(line, times->len, "time");
	vec__for_each(range, times) {
		double unit = range->is_share ? SECOND / 100 : SECOND;
		const char *suffix = range->is_share ? "%" : " s";

		line__format(line, STYLE_ACCENT, " %.10g%s-", range->from / unit, suffix);
		if (range->to != UINT64_MAX)
			line__format(line, STYLE_ACCENT, "%.10g%s", range->to / unit, suffix);
	}
}

void summary__put_filters(const struct hist *hist, const char *search, struct line *line)
{
	const struct view *view = hist->view;
	const struct filter *filter = &view->filter;

	put_filter(line, filter->neighbours.symbol,
		   filter->neighbours.callees ? "callees of " : "callers of ");
	line__text(line, STYLE_ACCENT, filter->neighbours.symbol ?: "");
	put_names(line, "command", &filter->comms);
	put_numbers(line, "process", &filter->pids);
	put_numbers(line, "thread", &filter->tids);
	put_names(line, "binary", &filter->dsos);
	put_filter(line, filter->kernel_only, "kernel");
	put_names(line, "function", &filter->symbols);
	put_numbers(line, "CPU", &filter->cpus);
	put_times(line, &filter->times);
	put_filter(line, filter->through, "--through");
	put_filter(line, filter->exclude_other, "--exclude-other");
	put_filter(line, filter->hide_nameless, "named functions");
	put_filter(line, search, "search ");
	line__text(line, STYLE_ACCENT, search ?: "");
	put_filter(line, view->row_limit > 0, "limit ");
	if (view->row_limit > 0)
		line__format(line, STYLE_ACCENT, "%g%%", view->row_limit);
	put_filter(line, view->relative, "relative shares");

	u64 shown = hist->entries.at[ENTRY_ROOT].total.period;
	if (line->used && shown < hist->whole.period)
		line__format(line, STYLE_PLAIN, " (%.2f%% of all)",
			     percent(shown, hist->whole.period));
}

void summary__put_warning(const struct profile *profile, struct line *line)
{
	size_t nameless = 0;

	if (!line->used && *profile__fact(profile, DAMAGE_FACT))
		line__text(line, STYLE_WARNING, "A file is damaged or cut short. ");
	vec__for_each(binary, &profile->binaries)
		nameless += binary->problem != STRING_EMPTY;
	if (nameless)
		line__format(line, STYLE_WARNING, "No names for %zu binar%s. ", nameless,
			     nameless == 1 ? "y" : "ies");
	if (line->used)
		line__text(line, STYLE_DIM, "i says more.");
}

static void print_fact(FILE *out, const char *name, const char *value)
{
	if (!*value)
		return;
	fputs("  ", out);
	text__print(out, name, TEXT_UNLIMITED);
	fputs(": ", out);
	text__print(out, value, TEXT_UNLIMITED);
	fputc('\n', out);
}

static void print_selection(FILE *out, const struct hist *hist, entry_id id, symbol_id symbol)
{
	const struct profile *profile = hist->profile;
	const struct binary *binary = &profile->binaries.at[profile->symbols.at[symbol].binary];
	const struct entry *entry = &hist->entries.at[id];
	struct key_buffer buffer;

	if (id != ENTRY_ROOT) {
		fputs("Row\n", out);
		for (size_t level = 0; level <= entry->level; level++)
			print_fact(out, hist->view->order.levels[level].key->header,
				   hist__text(hist, id, level, &buffer));
		fprintf(out, "  own samples: %" PRIu64 ", period: %" PRIu64 "\n\n",
			entry->self.samples, entry->self.period);
	}
	if (symbol != SYMBOL_UNKNOWN) {
		fputs("Function\n", out);
		print_fact(out, "name", profile__symbol_name(profile, symbol));
		print_fact(out, "binary", profile__text(profile, binary->path));
		print_fact(out, "build id", profile__text(profile, binary->build_id));
		fputc('\n', out);
	}
}

static void print_profile(FILE *out, const struct profile *profile, const struct event *event)
{
	const char *heading = "Binaries without names\n";

	vec__for_each(binary, &profile->binaries) {
		if (!binary->problem)
			continue;
		fputs(heading, out);
		heading = "";
		print_fact(out, profile__text(profile, binary->path),
			   profile__text(profile, binary->problem));
	}
	fputs(*heading ? "" : "\n", out);
	stats__print_ledger(out, profile__text(profile, event->name), &event->ledger);
	stats__print_cuts(out, profile);
	fputs(profile->facts.len ? "\nProfile\n" : "", out);
	vec__for_each(fact, &profile->facts)
		print_fact(out, profile__text(profile, fact->name),
			   profile__text(profile, fact->value));
}

void summary__open_details(struct screen *screen, const struct hist *hist, entry_id id,
			   symbol_id symbol)
{
	OWNED(free) char *text = NULL;
	size_t size;
	FILE *out = alloc__check(open_memstream(&text, &size));

	print_selection(out, hist, id, symbol);
	print_profile(out, hist->profile, &hist->profile->events.at[hist->event]);
	fclose(out);
	text_screen__open(screen, "Details", text);
}
