#include "ui/text/json.h"

#include <inttypes.h>

#include <jansson.h>

#include "base/text.h"
#include "profile/chains.h"

struct json_writer {
	FILE *out;
	const struct hist *hist;
	struct column_choice columns;
	struct chains chains;
	/* By symbol: its name as JSON, once it has been needed. */
	string_vec frames;
};

/* Pure ASCII, so that no name acts on a terminal either. */
static char *quote(const char *text)
{
	OWNED(free) char *valid = text__valid(text);
	json_auto_t *string = json_string(valid);

	return alloc__check(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
}

static void print_string(FILE *out, const char *before, const char *name, const char *text)
{
	OWNED(free) char *quoted = quote(text);

	fprintf(out, "%s\"%s\":%s", before, name, quoted);
}

static void print_number(FILE *out, const char *name, u64 number)
{
	fprintf(out, ",\"%s\":%" PRIu64, name, number);
}

static void print_count(FILE *out, struct count count)
{
	print_number(out, "samples", count.samples);
	print_number(out, "period", count.period);
}

static void print_reasons(FILE *out, const char *name, const struct ledger *ledger,
			  const struct ledger_reason *reasons)
{
	fprintf(out, ",\"%s\":{", name);
	for (const struct ledger_reason *reason = reasons; reason->name; reason++)
		fprintf(out, "%s\"%s\":%" PRIu64, reason == reasons ? "" : ",", reason->name,
			ledger->counts[reason->counter]);
	fputc('}', out);
}

static void print_cuts(FILE *out, const struct profile *profile, event_id event)
{
	const char *before = "{";

	fputs(",\"incomplete_in\":[", out);
	vec__for_each(cut, &profile->cuts) {
		if (cut->event != event)
			continue;
		print_string(out, before, "path", profile__text(profile, cut->path));
		print_string(out, ",", "reason", ledger__cut_reason(cut->end)->name);
		print_number(out, "samples", cut->samples);
		fputc('}', out);
		before = ",{";
	}
	fputc(']', out);
}

static void print_ledger(FILE *out, const struct profile *profile, event_id event)
{
	const struct ledger *ledger = &profile->events.at[event].ledger;

	fprintf(out, ",\"ledger\":{\"handler_runs\":%" PRIu64, ledger->counts[LEDGER_RUNS]);
	print_number(out, "recorded", ledger->counts[LEDGER_RECORDED]);
	print_number(out, "spilled", ledger->counts[LEDGER_SPILLED]);
	print_number(out, "filtered", ledger->counts[LEDGER_FILTERED]);
	print_reasons(out, "lost", ledger, ledger_losses);
	print_number(out, "unsampled", ledger->counts[LEDGER_UNSAMPLED]);
	print_number(out, "complete_stacks", ledger->counts[LEDGER_COMPLETE]);
	print_reasons(out, "incomplete_stacks", ledger, ledger_cuts);
	print_cuts(out, profile, event);
	fputc('}', out);
}

/*
 * Trees come as lists, depth first, and each object ends with an open array for its children. This
 * closes the `*open` objects down to the depth of the next one; a depth of zero ends the tree.
 */
static void close_down_to(FILE *out, u32 *open, u32 depth, const char *between)
{
	bool sibling = *open > depth;

	for (; *open > depth; --*open)
		fputs("]}", out);
	if (sibling)
		fputs(between, out);
}

static void print_chains(struct json_writer *writer, entry_id id)
{
	FILE *out = writer->out;
	u32 open = 0;

	chains__merge(&writer->chains, id);
	vec__for_each(node, &writer->chains.nodes) {
		char **frame = &writer->frames.at[node->symbol];

		*frame = *frame ?: quote(profile__symbol_name(writer->hist->profile, node->symbol));
		close_down_to(out, &open, node->depth, ",");
		fprintf(out, "{\"frame\":%s", *frame);
		if (profile__is_inlined(writer->hist->profile, node->symbol))
			fputs(",\"inlined\":true", out);
		print_count(out, node->count);
		fputs(",\"chains\":[", out);
		open++;
	}
	close_down_to(out, &open, 0, "");
}

static void print_entry_fields(struct json_writer *writer, entry_id id)
{
	static const char *const modes[MODES] = { "sys", "usr", "guest_sys", "guest_usr" };
	const struct view *view = writer->hist->view;
	const struct entry *entry = &writer->hist->entries.at[id];
	size_t first = view->hierarchy ? entry->level : 0;
	struct key_buffer buffer;
	FILE *out = writer->out;

	fputs("\n{\"keys\":{", out);
	for (size_t level = first; level <= entry->level; level++)
		print_string(out, level == first ? "" : ",", view->order.levels[level].spelling,
			     hist__text(writer->hist, id, level, &buffer));
	fputc('}', out);
	print_count(out, entry->self);
	if (view->children) {
		print_number(out, "children_samples", entry->total.samples);
		print_number(out, "children_period", entry->total.period);
	}
	for (size_t mode = 0; writer->columns.modes && mode < MODES; mode++)
		print_number(out, modes[mode], entry->mode_periods[mode]);
}

static void print_entries(struct json_writer *writer)
{
	const struct hist *hist = writer->hist;
	FILE *out = writer->out;
	bool after_leaf = false;
	u32 open = 0;

	vec__for_each(id, &hist->lines) {
		u32 depth = hist->view->hierarchy ? hist->entries.at[*id].level : 0;

		if (after_leaf && open == depth)
			fputc(',', out);
		close_down_to(out, &open, depth, ",");
		print_entry_fields(writer, *id);

		after_leaf = hist__is_leaf(hist, *id);
		if (!after_leaf) {
			fputs(",\"entries\":[", out);
			open++;
		} else if (hist->view->chain_style != CHAINS_NONE) {
			fputs(",\"chains\":[", out);
			print_chains(writer, *id);
			fputs("]}", out);
		} else {
			fputc('}', out);
		}
	}
	close_down_to(out, &open, 0, "");
}

void json__begin_report(FILE *out)
{
	fputs("{\"events\":[", out);
}

void json__print_event(FILE *out, const struct hist *hist, struct column_choice columns, bool first)
{
	const struct event *event = &hist->profile->events.at[hist->event];
	struct json_writer writer = { .out = out, .hist = hist, .columns = columns };

	print_string(out, first ? "{" : ",{", "name", profile__text(hist->profile, event->name));
	print_count(out, hist->whole);
	print_number(out, "duration_ns", hist->profile->duration);
	print_ledger(out, hist->profile, hist->event);

	chains__init(&writer.chains, hist);
	vec__extend_to(&writer.frames, hist->profile->symbols.len);
	fputs(",\"entries\":[", out);
	print_entries(&writer);
	fputs("]}", out);
	string_vec__free(&writer.frames);
	chains__free(&writer.chains);
}

void json__end_report(FILE *out)
{
	fputs("]}\n", out);
}
