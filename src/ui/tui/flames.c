#include "ui/tui/flames.h"

#include "ui/tui/sheet.h"

/* In percent: a box that is one column wide is whole after a zoom to it. */
#define THINNEST 0.01

/* `trail` has the last box of each depth. */
static void flames__add(struct flames *flames, u32_vec *trail, struct box box)
{
	if (box.depth) {
		const struct box *parent = &flames->boxes.at[box.parent = trail->at[box.depth - 1]];
		const struct box *left =
			trail->len > box.depth ? &flames->boxes.at[trail->at[box.depth]] : NULL;

		box.start = left ? left->start + left->count.period : parent->start;
		box.path = box.depth > 1 ? path__to_symbol(parent->path, flames->hist->profile,
							   box.symbol)
					 : XXH3_64bits(box.name, strlen(box.name));
	}
	trail->len = box.depth;
	vec__push(trail, flames->boxes.len);
	vec__extend_to(&flames->levels, trail->len);
	vec__push(&flames->levels.at[box.depth], flames->boxes.len);
	vec__push(&flames->boxes, box);
}

struct flames *flames__new(const struct profile *profile, const struct view *view, event_id event)
{
	struct flames *flames =
		NEW(struct flames, .view = { .order = { { { sort_key__find("comm"), "comm" } }, 1 },
					     .filter = view->filter,
					     .relative = view->relative,
					     .chain_style = CHAINS_GRAPH,
					     .chain_order = CHAIN_CALLER_FIRST });
	CLEANUP(vec__free) u32_vec trail = { 0 };
	CLEANUP(chains__free) struct chains chains;

	flames->view.filter.neighbours.symbol = NULL;
	flames->view.filter.no_branches = true;

	const struct hist *hist = flames->hist = hist__new(profile, &flames->view, event);
	struct count all = hist->entries.at[ENTRY_ROOT].total;

	flames->view.chain_limit = THINNEST * percent(all.period, hist->whole.period) / 100;
	chains__init(&chains, hist);
	flames__add(flames, &trail, (struct box){ "all", .count = all });
	vec__for_each(id, &hist->lines) {
		const struct entry *entry = &hist->entries.at[*id];

		flames__add(flames, &trail,
			    (struct box){ profile__text(profile, entry->value), .depth = 1,
					  .count = entry->total });
		chains__merge(&chains, *id);
		vec__for_each(node, &chains.nodes)
			flames__add(flames, &trail,
				    (struct box){ profile__symbol_name(profile, node->symbol),
						  node->symbol, .depth = node->depth + 2,
						  .count = node->count });
	}
	return flames;
}

void flames__free(struct flames *flames)
{
	vec__for_each(level, &flames->levels)
		vec__free(level);
	vec__free(&flames->levels);
	vec__free(&flames->boxes);
	hist__free(flames->hist);
	free(flames);
}

bool flames__holds(const struct flames *flames, u32 outer, u32 box)
{
	while (box > outer)
		box = flames->boxes.at[box].parent;
	return box == outer;
}

u32 flames__find(const struct flames *flames, const struct flames *other, u32 box)
{
	for (; box != BOX_ROOT; box = other->boxes.at[box].parent) {
		const struct box *wanted = &other->boxes.at[box];

		if (wanted->depth >= flames->levels.len)
			continue;
		vec__for_each(each, &flames->levels.at[wanted->depth]) {
			if (flames->boxes.at[*each].path == wanted->path)
				return *each;
		}
	}
	return BOX_ROOT;
}
