#include "ui/text/json.h"

#include <inttypes.h>

#include "profile/chains.h"
#include "ui/text/json_text.h"

struct json_writer {
	FILE *out;
	const struct hist *hist;
	struct column_choice columns;
	struct chains chains;
	/* By symbol: its name as JSON, once it has been needed. */
	string_vec frames;
};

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
		json__string(out, before, "path", profile__text(profile, cut->path));
		json__string(out, ",", "reason", ledger__cut_reason(cut->end)->name);
		json__number(out, "samples", cut->samples);
		fputc('}', out);
		before = ",{";
	}
	fputc(']', out);
}

static void print_ledger(FILE *out, const struct profile *profile, event_id event)
{
	const struct ledger *ledger = &profile->events.at[event].ledger;

	fprintf(out, ",\"ledger\":{\"handler_runs\":%" PRIu64, ledger->counts[LEDGER_RUNS]);
	json__number(out, "recorded", ledger->counts[LEDGER_RECORDED]);
	json__number(out, "spilled", ledger->counts[LEDGER_SPILLED]);
	json__number(out, "filtered", ledger->counts[LEDGER_FILTERED]);
	print_reasons(out, "lost", ledger, ledger_losses);
	json__number(out, "unsampled", ledger->counts[LEDGER_UNSAMPLED]);
	json__number(out, "complete_stacks", ledger->counts[LEDGER_COMPLETE]);
	json__number(out, "unchecked_stacks", ledger->counts[LEDGER_UNCHECKED]);
	print_reasons(out, "incomplete_stacks", ledger, ledger_cuts);
	print_cuts(out, profile, event);
	fputc('}', out);
}

static void print_chains(struct json_writer *writer, entry_id id)
{
	FILE *out = writer->out;
	u32 open = 0;

	chains__merge(&writer->chains, id);
	vec__for_each(node, &writer->chains.nodes) {
		char **frame = &writer->frames.at[node->symbol];

		*frame = *frame
				 ?: json__quote(profile__symbol_name(writer->hist->profile,
								     node->symbol));
		json__close_down_to(out, &open, node->depth, ",");
		fprintf(out, "{\"frame\":%s", *frame);
		if (profile__is_inlined(writer->hist->profile, node->symbol))
			fputs(",\"inlined\":true", out);
		json__count(out, node->count);
		fputs(",\"chains\":[", out);
		open++;
	}
	json__close_down_to(out, &open, 0, "");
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
		json__string(out, level == first ? "" : ",", view->order.levels[level].spelling,
			     hist__text(writer->hist, id, level, &buffer));
	fputc('}', out);
	json__count(out, entry->self);
	if (view->children) {
		json__number(out, "children_samples", entry->total.samples);
		json__number(out, "children_period", entry->total.period);
	}
	for (size_t mode = 0; writer->columns.modes && mode < MODES; mode++)
		json__number(out, modes[mode], entry->mode_periods[mode]);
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
		json__close_down_to(out, &open, depth, ",");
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
	json__close_down_to(out, &open, 0, "");
}

void json__begin_report(FILE *out, const struct profile *profile)
{
	fputc('{', out);
	if (profile) {
		fputs("\"header\":[", out);
		vec__for_each(fact, &profile->facts) {
			json__string(out, fact == profile->facts.at ? "{" : ",{", "name",
				     profile__text(profile, fact->name));
			json__string(out, ",", "value", profile__text(profile, fact->value));
			fputc('}', out);
		}
		fputs("],", out);
	}
	fputs("\"events\":[", out);
}

void json__print_event(FILE *out, const struct hist *hist, struct column_choice columns, bool first)
{
	const struct event *event = &hist->profile->events.at[hist->event];
	struct json_writer writer = { .out = out, .hist = hist, .columns = columns };

	json__string(out, first ? "{" : ",{", "name", profile__text(hist->profile, event->name));
	json__count(out, hist->whole);
	json__number(out, "duration_ns", hist->duration);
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
