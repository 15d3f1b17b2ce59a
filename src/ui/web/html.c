#include "ui/web/html.h"

#include "formats/folded_input.h"
#include "profile/event_kind.h"
#include "ui/web/page_data.h"

/* Declares the text of a file of this folder. The Makefile knows that we depend on them. */
#define EMBED(name, file)                                                                     \
	__asm__(".pushsection .rodata\n" #name ": .incbin \"src/ui/web/" file "\"\n.byte 0\n" \
		".popsection");                                                               \
	extern const char name[] __attribute__((visibility("hidden")))

EMBED(page_html, "page.html");
EMBED(page_css, "page.css");
EMBED(model_js, "model.js");
EMBED(words_js, "words.js");
EMBED(flames_js, "flames.js");
EMBED(strip_js, "strip.js");
EMBED(table_js, "table.js");
EMBED(page_js, "page.js");

/* The line of page.html that the rest takes the place of. */
#define MARK "<!-- page.css, the data and the scripts -->\n"

static void begin_page(FILE *out, const char *title)
{
	fwrite(page_html, 1, strstr(page_html, MARK) - page_html, out);
	fprintf(out, "<style>\n%s</style>\n<script id=\"data\" type=\"application/json\">",
		page_css);
	page_data__string(out, "{\"title\":", title);
	fputs(",\"graphs\":[", out);
}

static void end_page(FILE *out)
{
	fprintf(out, "]}</script>\n<script type=\"module\">\n%s\n%s\n%s\n%s\n%s\n%s</script>\n%s",
		model_js, words_js, flames_js, strip_js, table_js, page_js,
		strstr(page_html, MARK) + strlen(MARK));
}

static u64 lost_samples(const struct profile *profile, event_id event)
{
	return ledger__sum(&profile->events.at[event].ledger, ledger_losses);
}

void html__write(FILE *out, const struct profile *profile, const struct filter *filter,
		 event_id first, event_id end, const char *title)
{
	begin_page(out, title);
	for (event_id event = first; event < end; event++) {
		const char *name = profile__event_name(profile, event);
		CLEANUP(flame_graph__free) struct flame_graph graph = { 0 };
		struct graph_facts facts = { name,
					     .unit = event_counts_time(name)	  ? DIFF_NANOSECONDS
						     : strcmp(name, FOLDED_EVENT) ? DIFF_EVENTS
										  : DIFF_SAMPLES,
					     .lost = lost_samples(profile, event) };

		flame_paths__add(&graph.paths, (struct flame_source){ profile, event, .scale = 1 },
				 filter);
		fputs(event == first ? "" : ",", out);
		page_data__graph(out, &graph, &facts);
	}
	end_page(out);
}

/* Adds the runs of a side so that they weigh what the diff's table has as cost. */
static void add_side(struct flame_graph *graph, struct graph_facts *facts, const struct diff *diff,
		     struct diff_side side)
{
	for (size_t i = side.first; i < side.first + side.runs; i++) {
		const struct run *input = &diff->inputs->at[i];
		const struct diff_run *run = &diff->runs.at[i];
		struct view view = run__view(input, diff->view);
		double scale = diff->per_second ? (double)SECOND / run->duration : 1;

		flame_paths__add(&graph->paths,
				 (struct flame_source){ input->profile, run->event,
							diff->unit == DIFF_SAMPLES,
							scale / side.runs },
				 &view.filter);
		facts->lost += lost_samples(input->profile, run->event);
	}
}

static char *side_name(const struct diff *diff, size_t side)
{
	struct diff_side runs = diff->sides.at[side];
	const char *first = basename(diff->inputs->at[runs.first].name);

	return runs.runs > 1 ? alloc__format("%s and %zu more", first, runs.runs - 1)
			     : alloc__string(first);
}

static void put_comparison(FILE *out, const struct diff *diff, size_t side)
{
	OWNED(free) char *new = side_name(diff, side);
	OWNED(free) char *label = alloc__format("%s in %s", diff->event, new);
	CLEANUP(flame_graph__free) struct flame_graph graph = { 0 };
	struct graph_facts facts = { diff->sides.len > 2 ? label : diff->event, diff->unit,
				     diff->per_second, .old_sources = diff->sides.at[0].runs,
				     .significant =
					     diff__cell(diff, DIFF_TOTAL, side)->significant };

	add_side(&graph, &facts, diff, diff->sides.at[0]);
	add_side(&graph, &facts, diff, diff->sides.at[side]);
	page_data__graph(out, &graph, &facts);
}

void html__write_diffs(FILE *out, const diff_vec *diffs)
{
	const struct diff *first = diffs->at[0];
	OWNED(free) char *old = side_name(first, 0);
	OWNED(free) char *new = side_name(first, 1);
	OWNED(free)
	char *title =
		alloc__format("%s \u2192 %s%s", old, new, first->sides.len > 2 ? ", ..." : "");

	begin_page(out, title);
	vec__for_each(diff, diffs) {
		for (size_t side = 1; side < (*diff)->sides.len; side++) {
			fputs(*diff == first && side == 1 ? "" : ",", out);
			put_comparison(out, *diff, side);
		}
	}
	end_page(out);
}
