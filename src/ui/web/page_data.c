/*
 * A page gets the heaviest boxes, and every sample: each is counted in a cell, by its deepest box,
 * its thread and its time. Where a stack goes on beyond that box, the cell also has the function
 * that it ends in. So all widths and all self costs are exact under any choice of thread and time.
 */
#include "ui/web/page_data.h"

#include <inttypes.h>

#include "base/varint.h"
#include "ui/text/json_text.h"

#define MAX_BOXES 200000
#define MAX_COLUMNS 150

/* A thread of one source. Threads do not pair between runs, so in a comparison it is a command. */
struct track {
	KEY(u32 source; string_id comm; u32 tid;)
};

struct cell {
	/* `leaf` is FLAME_ALL if the stack ends at its box. Column zero has no time. */
	KEY(u32 leaf; u32 track; u32 column; u32 zero;)
	struct count count;
};

struct packer {
	FILE *out;
	const struct flame_graph *graph;
	bool compares;
	TABLE(struct track) tracks;
	/* Of one box. */
	TABLE(struct cell) cells;
	/* By slot; NULL without times. */
	u32 *column_of;
	/* What a sample weighed in the last cell. */
	u64 period;
	/* Whether any stack goes on beyond its box. */
	bool cut;
};

void page_data__string(FILE *out, const char *before, const char *text)
{
	OWNED(free) char *quoted = json__quote(text);

	fputs(before, out);
	for (const char *at = quoted; *at; at++) {
		if (*at == '<')
			fputs("\\u003c", out);
		else
			putc_unlocked(*at, out);
	}
}

/* Five bits to a letter, the lowest first. The second half of the alphabet says that more follow.
 */
static void put_number(FILE *out, u64 value)
{
	static const char alphabet[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (; value >= 32; value >>= 5)
		putc_unlocked(alphabet[32 + value % 32], out);
	putc_unlocked(alphabet[value], out);
}

static void put_names(FILE *out, const struct flame_paths *paths)
{
	fputs(",\"names\":[", out);
	vec__for_each(name, &paths->names) {
		page_data__string(out, name == paths->names.at ? "[" : ",[",
				  strings__get(&paths->texts, name->text));
		page_data__string(out, ",", strings__get(&paths->texts, name->binary));
		fprintf(out, ",%d]", name->kind);
	}
	fputc(']', out);
}

static void put_boxes(FILE *out, const struct flame_graph *graph)
{
	fprintf(out, ",\"boxCount\":%zu,\"boxes\":\"", graph->boxes.len);
	vec__for_each(box, &graph->boxes) {
		put_number(out, box->name);
		put_number(out, box - graph->boxes.at - box->parent);
	}
	fputc('"', out);
}

static int compare_slots(const void *left, const void *right, void *slots)
{
	const struct slot *a = (struct slot *)slots + *(const u32 *)left;
	const struct slot *b = (struct slot *)slots + *(const u32 *)right;

	return COMPARE(a->start, b->start);
}

/* A column is of whole slots, so it claims no more about a sample's time than is known. */
static void put_columns(struct packer *packer, const struct profile *profile)
{
	CLEANUP(vec__free) u32_vec order = { 0 };
	struct slot *slots = profile->slots.at;

	for (slot_id id = SLOT_ANY + 1; id < profile->slots.len; id++)
		vec__push(&order, id);
	if (!order.len)
		return;
	vec__sort(&order, compare_slots, slots);
	packer->column_of = alloc__zeroed(profile->slots.len, sizeof(u32));

	u64 first = slots[order.at[0]].start;
	u64 width = roundup((slots[vec__last(&order)].start - first) / MAX_COLUMNS + 1,
			    PAGE_DATA_TIME_STEP);
	u64 origin = profile->clock_times || !profile->start ? first : MIN(profile->start, first);

	for (u32 i = 0, column = 1; i < order.len; column++) {
		u64 start = slots[order.at[i]].start, end = start;

		for (; i < order.len && slots[order.at[i]].start - start < width; i++) {
			const struct slot *slot = &slots[order.at[i]];

			end = MAX(end, slot->length ? slot->start + slot->length : start + width);
			packer->column_of[order.at[i]] = column;
		}
		fprintf(packer->out, "%s[%" PRIu64 ",%" PRIu64 "]", column > 1 ? "," : "",
			start - origin, end - origin);
	}
}

/* The name of the function that a path ends in, unless that is its box. */
static u32 leaf_beyond(const u8 *rest)
{
	const u8 *last = rest + strlen((const char *)rest);

	if (last > rest)
		last--;
	while (last > rest && last[-1] & 0x80)
		last--;
	return varint__take(&last);
}

static void packer__count(struct packer *packer, const struct flame_path *path,
			  const struct box *box)
{
	const struct flame_paths *paths = &packer->graph->paths;
	const struct flame_source *source = &paths->sources.at[path->source];
	const struct row *row = flame_paths__row(paths, path);
	const struct context *context = &source->profile->contexts.at[row->context];
	bool has_tid = context->thread != THREAD_UNKNOWN && !packer->compares;
	struct track track = { .source = path->source,
			       .comm = context->comm,
			       .tid = has_tid ? source->profile->threads.at[context->thread].tid
					      : 0 };
	struct cell cell = { .leaf = leaf_beyond(flame_paths__names(paths, path) + box->prefix),
			     .track = table__intern(&packer->tracks, track),
			     .column = packer->column_of ? packer->column_of[row->slot] : 0 };
	struct count count = row->count;

	if (source->by_samples)
		count.period = count.samples;
	packer->cut |= cell.leaf != FLAME_ALL;
	count__add(&table__entry(&packer->cells, cell)->count, count);
}

static void packer__flush(struct packer *packer, u32 box)
{
	put_number(packer->out, box);
	put_number(packer->out, packer->cells.len);
	vec__for_each(cell, &packer->cells) {
		bool as_before = cell->count.period == cell->count.samples * packer->period;

		put_number(packer->out, cell->leaf);
		put_number(packer->out, cell->track);
		put_number(packer->out, cell->column);
		put_number(packer->out, cell->count.samples * 2 + as_before);
		if (as_before)
			continue;
		put_number(packer->out, cell->count.period);
		packer->period = cell->count.period / MAX(cell->count.samples, 1);
	}
}

static void put_cells(struct packer *packer)
{
	const struct flame_graph *graph = packer->graph;
	size_t count = 0;

	fputs(",\"cells\":\"", packer->out);
	for (size_t i = 0; i < graph->paths.all.len; i++) {
		u32 box = graph->box_of[i];

		flame_paths__prefetch(&graph->paths, i);
		packer__count(packer, &graph->paths.all.at[i], &graph->boxes.at[box]);
		if (i + 1 < graph->paths.all.len && graph->box_of[i + 1] == box)
			continue;
		packer__flush(packer, box);
		count += packer->cells.len;
		table__free(&packer->cells);
	}
	fprintf(packer->out, "\",\"cellCount\":%zu", count);
}

static void put_tracks(struct packer *packer, u32 old_sources)
{
	fputs(",\"tracks\":[", packer->out);
	vec__for_each(track, &packer->tracks) {
		const struct flame_source *source = &packer->graph->paths.sources.at[track->source];

		page_data__string(packer->out, track == packer->tracks.at ? "[" : ",[",
				  profile__text(source->profile, track->comm));
		fprintf(packer->out, ",%u,%d,%.17g]", track->tid, track->source < old_sources,
			source->scale);
	}
	fputc(']', packer->out);
}

/* By name, new and then old: the weight of the stacks that hold it, which cut ones do not tell. */
static void put_totals(FILE *out, const struct flame_paths *paths, u32 old_sources)
{
	struct total {
		double weights[2];
		size_t last_path;
	};
	OWNED(free) struct total *totals = alloc__zeroed(paths->names.len, sizeof(*totals));

	for (size_t i = 0; i < paths->all.len; i++) {
		const struct flame_path *path = &paths->all.at[i];
		const struct flame_source *source = &paths->sources.at[path->source];
		const u8 *names = flame_paths__names(paths, path);
		struct count count = flame_paths__row(paths, path)->count;
		double weight = (source->by_samples ? count.samples : count.period) * source->scale;
		bool old = path->source < old_sources;

		flame_paths__prefetch(paths, i);
		for (u32 name; (name = varint__take(&names)) != FLAME_ALL;) {
			if (totals[name].last_path != i + 1)
				totals[name].weights[old] += weight;
			totals[name].last_path = i + 1;
		}
	}
	fputs(",\"totals\":[", out);
	for (size_t name = 0; name < paths->names.len; name++)
		fprintf(out, "%s%.17g,%.17g", name ? "," : "", totals[name].weights[0],
			totals[name].weights[1]);
	fputc(']', out);
}

void page_data__graph(FILE *out, struct flame_graph *graph, const struct graph_facts *facts)
{
	struct packer packer = { out, graph, .compares = facts->old_sources };

	flame_graph__grow(graph, MAX_BOXES, BOXES_BY_NAME);
	page_data__string(out, "\n{\"label\":", facts->label);
	json__string(out, ",", "unit", diff_units[facts->unit]);
	json__number(out, "perSecond", facts->per_second);
	json__number(out, "compares", packer.compares);
	json__number(out, "significant", facts->significant);
	json__number(out, "lost", facts->lost);
	put_names(out, &graph->paths);
	put_boxes(out, graph);
	fputs(",\"columns\":[", out);
	if (!packer.compares)
		put_columns(&packer, graph->paths.sources.at[0].profile);
	fputc(']', out);
	put_cells(&packer);
	put_tracks(&packer, facts->old_sources);
	if (packer.cut)
		put_totals(out, &graph->paths, facts->old_sources);
	fputc('}', out);
	table__free(&packer.tracks);
	free(packer.column_of);
}
