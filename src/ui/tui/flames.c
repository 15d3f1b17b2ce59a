#include "ui/tui/flames.h"

#define MAX_BOXES 50000
/* The root and a command. */
#define DEPTH_OF_STACKS 2

struct flames *flames__new(const struct profile *profile, const struct view *view, event_id event)
{
	struct flames *flames =
		NEW(struct flames, .view = { .order = { { { sort_key__find("comm"), "comm" } }, 1 },
					     .filter = view->filter,
					     .relative = view->relative,
					     .chain_style = CHAINS_GRAPH });
	struct flame_graph *graph = &flames->graph;

	flames->view.filter.neighbours.symbol = NULL;
	flames->view.filter.no_branches = true;
	flames->hist = hist__new(profile, &flames->view, event);
	flame_paths__add(&graph->paths, (struct flame_source){ profile, event, .scale = 1 },
			 &flames->view.filter);
	flame_graph__grow(graph, MAX_BOXES, BOXES_HEAVIEST_FIRST);
	vec__for_each(box, &graph->boxes) {
		vec__extend_to(&flames->levels, box->depth + 1);
		vec__push(&flames->levels.at[box->depth], box - graph->boxes.at);
	}
	return flames;
}

void flames__free(struct flames *flames)
{
	vec__for_each(level, &flames->levels)
		vec__free(level);
	vec__free(&flames->levels);
	flame_graph__free(&flames->graph);
	hist__free(flames->hist);
	free(flames);
}

symbol_id flames__symbol(const struct flames *flames, u32 id)
{
	const struct profile *profile = flames->hist->profile;
	const struct flame_paths *paths = &flames->graph.paths;
	const struct box *box = &flames->graph.boxes.at[id];
	frame_id frames[PROFILE_MAX_FRAMES];
	u32 heaviest = box->first;

	if (box->depth < DEPTH_OF_STACKS)
		return SYMBOL_UNKNOWN;
	for (u32 i = box->first; i < box->end; i++) {
		if (paths->all.at[i].weight > paths->all.at[heaviest].weight)
			heaviest = i;
	}

	size_t count =
		profile__unwind(profile, flame_paths__row(paths, &paths->all.at[heaviest])->stack,
				flames->view.filter.scope, frames);
	return profile->frames.at[frames[count - 1 - (box->depth - DEPTH_OF_STACKS)]].symbol;
}

bool flames__holds(const struct flames *flames, u32 outer, u32 box)
{
	while (box > outer)
		box = flames->graph.boxes.at[box].parent;
	return box == outer;
}

static bool same_name(const struct flame_paths *a, u32 of_a, const struct flame_paths *b, u32 of_b)
{
	return a->names.at[of_a].family == b->names.at[of_b].family &&
	       !strcmp(flame_paths__text(a, of_a), flame_paths__text(b, of_b));
}

u32 flames__find(const struct flames *flames, const struct flames *other, u32 box)
{
	const struct flame_graph *graph = &flames->graph;
	CLEANUP(vec__free) u32_vec names = { 0 };
	u32 found = BOX_ROOT;

	for (; box != BOX_ROOT; box = other->graph.boxes.at[box].parent)
		vec__push(&names, other->graph.boxes.at[box].name);
	for (u32 id = BOX_ROOT + 1; id < graph->boxes.len && names.len; id++) {
		if (graph->boxes.at[id].parent == found &&
		    same_name(&graph->paths, graph->boxes.at[id].name, &other->graph.paths,
			      vec__last(&names))) {
			found = id;
			names.len--;
		}
	}
	return found;
}

bool flames__matches(const struct flames *flames, const struct box *box, const char *text)
{
	return text && box->depth && strcasestr(flame_graph__text(&flames->graph, box), text);
}

u64 flames__matched_period(const struct flames *flames, const char *text)
{
	u64 period = 0, end = 0;

	vec__for_each(box, &flames->graph.boxes) {
		if (box->start >= end && flames__matches(flames, box, text)) {
			period += box->count.period;
			end = box->start + box->count.period;
		}
	}
	return period;
}

/* Heaviest first, and then from the left. */
static bool goes_before(const struct box *a, const struct box *b)
{
	return a->count.period != b->count.period ? a->count.period > b->count.period : a < b;
}

u32 flames__next_match(const struct flames *flames, const char *text, u32 from, bool forwards)
{
	const struct box *boxes = flames->graph.boxes.at, *first = NULL, *next = NULL;

	vec__for_each(box, &flames->graph.boxes) {
		if (!flames__matches(flames, box, text))
			continue;
		if (!first || goes_before(box, first) == forwards)
			first = box;
		if (box != &boxes[from] && goes_before(&boxes[from], box) == forwards &&
		    (!next || goes_before(box, next) == forwards))
			next = box;
	}
	return first ? (next ?: first) - boxes : BOX_ROOT;
}
