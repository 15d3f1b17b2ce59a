#include "ui/web/svg.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "profile/event_kind.h"
#include "profile/flame_graph.h"

#define MAX_BOXES 10000
/* In pixels. */
#define WIDTH 1200
#define MARGIN 12
#define HEAD 40
#define ROW 17
#define GLYPH 6.7
#define INSET 3
#define THINNEST 1
#define MIN_LABEL 3
#define SHADES 4

/* The same that page.css has. Dark text reads on all of them, whatever the background. */
static const char *const colours[][SHADES] = {
	[FLAME_COMMAND] = { "#c3c6dc", "#c3c6dc", "#c3c6dc", "#c3c6dc" },
	[FLAME_USER] = { "#f6a873", "#f8b679", "#f39b78", "#f9c283" },
	[FLAME_INLINED] = { "#f5dc92", "#f7e2a2", "#f1d588", "#f8e6ae" },
	[FLAME_KERNEL] = { "#86cbc6", "#93d1d6", "#7fc4cf", "#9dd6c8" },
	[FLAME_UNKNOWN] = { "#cfcfcf", "#cfcfcf", "#cfcfcf", "#cfcfcf" },
};

static const char style[] =
	"text{font:11px 'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#1d1b19}"
	"g text{pointer-events:none}.head{font:15px system-ui,sans-serif}.paper{fill:#fcfbf9}"
	"@media(prefers-color-scheme:dark){.paper{fill:#17181c}.head{fill:#e8e6e3}}";

/* Cut to `limit` columns. */
static void put_text(FILE *out, const char *text, size_t limit)
{
	OWNED(free) char *shown = text__printable(text, limit);

	for (const char *at = shown; *at; at++) {
		if (strchr("<>&", *at))
			fprintf(out, "&#%d;", *at);
		else
			fputc(*at, out);
	}
}

static void put_amount(FILE *out, struct count count, const char *event)
{
	if (event_counts_time(event))
		fprintf(out, "%.1f ms, ", (double)count.period / MILLISECOND);
	fprintf(out, "%" PRIu64 " sample%s", count.samples, count.samples == 1 ? "" : "s");
}

static double pixels(const struct flame_graph *graph, u64 period)
{
	return percent(period, graph->boxes.at[BOX_ROOT].count.period) * (WIDTH - 2 * MARGIN) / 100;
}

static void put_box(FILE *out, const struct flame_graph *graph, const struct box *box,
		    const char *event)
{
	const char *name = flame_graph__text(graph, box);
	double x = MARGIN + pixels(graph, box->start), width = pixels(graph, box->count.period);
	double columns = (width - 2 * INSET) / GLYPH;
	u32 y = HEAD + box->depth * ROW;

	fputs("<g><title>", out);
	put_text(out, name, TEXT_UNLIMITED);
	fputs(" (", out);
	put_amount(out, box->count, event);
	fprintf(out,
		", %.2f%%)</title><rect x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%d\" "
		"rx=\"2\" fill=\"%s\"/>",
		percent(box->count.period, graph->boxes.at[BOX_ROOT].count.period), x, y,
		width - MIN(width / 4, 1), ROW - 1,
		colours[flame_graph__kind(graph, box)][XXH3_64bits(name, strlen(name)) % SHADES]);
	if (columns >= MIN_LABEL) {
		fprintf(out, "<text x=\"%.1f\" y=\"%u\">", x + INSET, y + ROW - 5);
		put_text(out, name, columns);
		fputs("</text>", out);
	}
	fputs("</g>\n", out);
}

void svg__write(FILE *out, const struct profile *profile, const struct filter *filter,
		event_id event, const char *title)
{
	const char *name = profile__event_name(profile, event);
	OWNED(free) char *heading = alloc__format("%s: %s, ", title, name);
	CLEANUP(flame_graph__free) struct flame_graph graph = { 0 };
	u32 height = HEAD + MARGIN;

	flame_paths__add(&graph.paths, (struct flame_source){ profile, event, .scale = 1 }, filter);
	flame_graph__grow(&graph, MAX_BOXES, BOXES_BY_NAME);
	vec__for_each(box, &graph.boxes) {
		if (pixels(&graph, box->count.period) >= THINNEST)
			height = MAX(height, HEAD + (box->depth + 1) * ROW + MARGIN);
	}
	fprintf(out,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
		"viewBox=\"0 0 %d %u\">\n<style>%s</style>\n"
		"<rect class=\"paper\" width=\"100%%\" height=\"100%%\"/>\n"
		"<text class=\"head\" x=\"%d\" y=\"%d\">",
		WIDTH, height, WIDTH, height, style, MARGIN, HEAD - 14);
	put_text(out, heading, TEXT_UNLIMITED);
	put_amount(out, graph.boxes.at[BOX_ROOT].count, name);
	fputs("</text>\n", out);
	vec__for_each(box, &graph.boxes) {
		if (pixels(&graph, box->count.period) >= THINNEST)
			put_box(out, &graph, box, name);
	}
	fputs("</svg>\n", out);
}
