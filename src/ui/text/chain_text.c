#include "ui/text/chain_text.h"

#include <inttypes.h>

#define MARGIN 12
/* The width of "|--12.34%--". */
#define BRANCH_WIDTH 11
/* Deep branches slide left rather than leave less than this for a name. */
#define MIN_NAME_WIDTH 30

static const char *node_name(const struct chains *chains, const struct chain_node *node)
{
	return profile__symbol_name(chains->hist->profile, node->symbol);
}

static void print_name(struct pen *pen, const struct chains *chains, const struct chain_node *node)
{
	pen__text(pen, node_name(chains, node), TEXT_UNLIMITED);
	if (profile__is_inlined(chains->hist->profile, node->symbol))
		pen__text(pen, " (inlined)", TEXT_UNLIMITED);
}

static void print_share(struct pen *pen, const struct chains *chains, const struct chain_node *node)
{
	double share = chains__share(chains, node);
	enum chain_value value = chains->hist->view->chain_value;
	char text[32];

	if (value == CHAIN_PERCENT)
		snprintf(text, sizeof(text), "%.2f%%", share);
	else
		snprintf(text, sizeof(text), "%" PRIu64,
			 value == CHAIN_COUNT ? node->count.samples : node->count.period);
	pen__share(pen, text, share);
}

/* Where a branch that is being printed hangs, and whether more of its siblings are to come. */
struct rail {
	u32 depth;
	bool open;
};

typedef VEC(struct rail) rail_vec;

struct graph {
	struct pen *pen;
	rail_vec rails;
	/* All chains start alike, and their trunk has no share of its own. */
	bool trunk;
};

/* Starts a line with the first `count` rails, of the `total` that its branch has. */
static void graph__indent(const struct graph *graph, size_t count, size_t total)
{
	struct pen *pen = graph->pen;
	size_t room = (pen->width - MIN(pen->width, MARGIN + MIN_NAME_WIDTH)) / BRANCH_WIDTH;
	size_t hidden = total - MIN(total, MAX(room, 1));

	if (hidden) {
		pen__format(pen, "%*s+%-4zu", MARGIN - 5, "", hidden);
		pen__space(pen, graph->trunk ? 3 : 0);
	} else {
		pen__space(pen, MARGIN + (graph->trunk ? 3 : 0));
	}
	for (size_t i = hidden; i < count; i++)
		pen__space(pen,
			   BRANCH_WIDTH - pen__text(pen, graph->rails.at[i].open ? "|" : "", 1));
}

static void graph__start_branch(struct graph *graph, const struct chains *chains,
				const struct chain_node *node)
{
	struct pen *pen = graph->pen;
	size_t level = graph->rails.len;

	graph__indent(graph, level, level + 1);
	pen__text(pen, "|", 1);
	pen__end_line(pen);
	graph__indent(graph, level, level + 1);

	pen__format(pen, "%c--", node->last ? ' ' : '|');
	print_share(pen, chains, node);
	pen__text(pen, "--", TEXT_UNLIMITED);
	vec__push(&graph->rails, { node->depth, !node->last });
}

static void print_graph(struct pen *pen, const struct chains *chains)
{
	struct graph graph = { .pen = pen };

	vec__for_each(node, &chains->nodes) {
		bool unbranched = node->count.period == node->parent_period;

		while (graph.rails.len && vec__last(&graph.rails).depth >= node->depth)
			graph.rails.len--;
		if (!unbranched) {
			graph__start_branch(&graph, chains, node);
		} else if (node->depth) {
			graph__indent(&graph, graph.rails.len, graph.rails.len);
		} else {
			pen__format(pen, "%*s|", MARGIN, "");
			pen__end_line(pen);
			pen__format(pen, "%*s---", MARGIN, "");
			graph.trunk = true;
		}
		print_name(pen, chains, node);
		pen__end_line(pen);
	}
	if (chains->nodes.len)
		pen__end_line(pen);
	vec__free(&graph.rails);
}

static int compare_endings(const void *left, const void *right, void *context)
{
	const struct chain_node *nodes = context;
	u32 a = *(const u32 *)left, b = *(const u32 *)right;

	return COMPARE(nodes[b].ending.period, nodes[a].ending.period) ?: COMPARE(a, b);
}

static void print_whole_chain(struct pen *pen, const struct chains *chains, const u32 *parents,
			      u32 end)
{
	const struct chain_node *nodes = chains->nodes.at;
	bool folded = chains->hist->view->chain_style == CHAINS_FOLDED;
	CLEANUP(vec__free) u32_vec path = { 0 };

	for (u32 at = end; path.len <= nodes[end].depth; at = parents[at])
		vec__push(&path, at);

	pen__space(pen, folded ? 0 : MARGIN - 1);
	print_share(pen, chains, &(struct chain_node){ .count = nodes[end].ending });
	for (size_t depth = 0; depth < path.len; depth++) {
		const struct chain_node *node = &nodes[path.at[path.len - 1 - depth]];

		if (folded) {
			OWNED(free) char *name = text__field(node_name(chains, node), ";", ':');

			pen__format(pen, "%c%s", depth ? ';' : ' ', name);
		} else {
			pen__end_line(pen);
			pen__space(pen, MARGIN + 4);
			print_name(pen, chains, node);
		}
	}
	pen__end_line(pen);
	if (!folded)
		pen__end_line(pen);
}

static void print_whole_chains(struct pen *pen, const struct chains *chains)
{
	OWNED(free) u32 *parents = alloc__zeroed(chains->nodes.len, sizeof(u32));
	CLEANUP(vec__free) u32_vec ends = { 0 };
	u32 path[PROFILE_MAX_FRAMES];

	for (u32 i = 0; i < chains->nodes.len; i++) {
		const struct chain_node *node = &chains->nodes.at[i];

		path[node->depth] = i;
		parents[i] = node->depth ? path[node->depth - 1] : 0;
		if (node->ending.samples &&
		    percent(node->ending.period, chains->hist->whole.period) >=
			    chains->hist->view->chain_limit)
			vec__push(&ends, i);
	}
	vec__sort(&ends, compare_endings, chains->nodes.at);
	vec__for_each(end, &ends)
		print_whole_chain(pen, chains, parents, *end);
}

void chain_text__print(struct pen *pen, const struct chains *chains)
{
	enum chain_style style = chains->hist->view->chain_style;

	if (style == CHAINS_GRAPH || style == CHAINS_FRACTAL)
		print_graph(pen, chains);
	else
		print_whole_chains(pen, chains);
}
