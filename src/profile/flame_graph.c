/*
 * A million stacks can make twenty million boxes, and nobody wants that tree. So paths are dealt
 * out from the root, as by a radix sort: a branch is a range of paths, and only the
 * branches that matter are opened. Nothing is hashed.
 */
#include "profile/flame_graph.h"

#include "base/varint.h"

struct branch {
	double weight;
	u32 name, depth;
	u32 first, end, prefix;
};

typedef VEC(struct branch) branch_vec;

struct dealer {
	struct flame_paths *paths;
	enum box_order order;
	/* Of the last branch that was dealt out. The paths that end there come first. */
	branch_vec children;
	/* While it is dealt out. By name: the child, plus one. By path: the next name. */
	u32 *child_of, *name_of;
	/* A copy of its paths. */
	struct flame_path *hand;
};

static struct dealer dealer__for(struct flame_paths *paths, enum box_order order)
{
	return (struct dealer){ paths, order,
				.child_of = alloc__zeroed(paths->names.len, sizeof(u32)),
				.name_of = alloc__zeroed(paths->all.len, sizeof(u32)),
				.hand = alloc__zeroed(paths->all.len, sizeof(struct flame_path)) };
}

static void dealer__free(struct dealer *dealer)
{
	vec__free(&dealer->children);
	free(dealer->child_of);
	free(dealer->name_of);
	free(dealer->hand);
}

static int compare_children(const void *left, const void *right, void *context)
{
	const struct dealer *dealer = context;
	const struct branch *a = left, *b = right;

	if (a->name == FLAME_ALL || b->name == FLAME_ALL)
		return COMPARE(a->name, b->name);
	if (dealer->order == BOXES_HEAVIEST_FIRST && a->weight != b->weight)
		return COMPARE(b->weight, a->weight);
	return strcmp(flame_paths__text(dealer->paths, a->name),
		      flame_paths__text(dealer->paths, b->name))
		       ?: COMPARE(a->name, b->name);
}

/* Finds the children, each with the number of its paths in `end`. */
static void dealer__count(struct dealer *dealer, const struct branch *branch)
{
	const struct flame_path *paths = dealer->paths->all.at;
	const u8 *bytes = dealer->paths->bytes.at;

	dealer->children.len = 0;
	for (u32 i = branch->first; i < branch->end; i++) {
		const u8 *start = bytes + paths[i].at, *at = start + branch->prefix;
		u32 name = dealer->name_of[i] = varint__take(&at);

		if (i + 2 * PREFETCH_DISTANCE < branch->end)
			__builtin_prefetch(bytes + paths[i + 2 * PREFETCH_DISTANCE].at +
					   branch->prefix);
		if (!dealer->child_of[name]) {
			vec__push(
				&dealer->children,
				{ .name = name, .depth = branch->depth + 1, .prefix = at - start });
			dealer->child_of[name] = dealer->children.len;
		}

		struct branch *child = &dealer->children.at[dealer->child_of[name] - 1];
		child->weight += paths[i].weight;
		child->end++;
	}
}

/* Moves each path to the range of its child, which grows from `first` to its whole length. */
static void dealer__move(struct dealer *dealer, const struct branch *branch)
{
	struct flame_path *paths = dealer->paths->all.at;
	u32 first = branch->first;

	vec__for_each(child, &dealer->children) {
		u32 length = child->end;

		dealer->child_of[child->name] = child - dealer->children.at + 1;
		child->first = child->end = first;
		first += length;
	}
	if (dealer->children.len == 1) {
		dealer->children.at[0].end = branch->end;
		return;
	}
	memcpy(dealer->hand, &paths[branch->first], (branch->end - branch->first) * sizeof(*paths));
	for (u32 i = branch->first; i < branch->end; i++) {
		struct branch *child =
			&dealer->children.at[dealer->child_of[dealer->name_of[i]] - 1];

		paths[child->end++] = dealer->hand[i - branch->first];
	}
}

static void dealer__deal(struct dealer *dealer, const struct branch *branch)
{
	dealer__count(dealer, branch);
	vec__sort(&dealer->children, compare_children, dealer);
	if (dealer->children.len)
		dealer__move(dealer, branch);
	vec__for_each(child, &dealer->children)
		dealer->child_of[child->name] = 0;
}

void flame_paths__sort(struct flame_paths *paths)
{
	CLEANUP(dealer__free) struct dealer dealer = dealer__for(paths, BOXES_BY_NAME);
	CLEANUP(vec__free) branch_vec pending = { 0 };

	vec__push(&pending, { .end = paths->all.len });
	while (pending.len) {
		struct branch branch = pending.at[--pending.len];

		dealer__deal(&dealer, &branch);
		vec__for_each(child, &dealer.children) {
			if (child->name != FLAME_ALL && child->end - child->first > 1)
				vec__push(&pending, *child);
		}
	}
}

static bool opens_before(const struct branch *a, const struct branch *b)
{
	return a->weight != b->weight ? a->weight > b->weight : a->depth < b->depth;
}

static void heap__push(branch_vec *heap, struct branch branch)
{
	size_t at = heap->len;

	vec__push(heap, branch);
	for (; at && opens_before(&branch, &heap->at[(at - 1) / 2]); at = (at - 1) / 2)
		heap->at[at] = heap->at[(at - 1) / 2];
	heap->at[at] = branch;
}

static struct branch heap__pop(branch_vec *heap)
{
	struct branch top = heap->at[0], last = heap->at[--heap->len];
	size_t at = 0;

	for (size_t below; (below = 2 * at + 1) < heap->len; at = below) {
		below += below + 1 < heap->len &&
			 opens_before(&heap->at[below + 1], &heap->at[below]);
		if (!opens_before(&heap->at[below], &last))
			break;
		heap->at[at] = heap->at[below];
	}
	heap->at[at] = last;
	return top;
}

static int compare_places(const void *left, const void *right, void *context __unused_arg)
{
	const struct box *a = left, *b = right;

	return COMPARE(a->first, b->first) ?: COMPARE(a->depth, b->depth);
}

/* Goes along the paths, in and out of their boxes, and gives each to the deepest. */
static void flame_graph__count(struct flame_graph *graph)
{
	struct box *boxes = graph->boxes.at;
	u32 open = BOX_ROOT, next = BOX_ROOT + 1;

	graph->box_of = alloc__zeroed(graph->paths.all.len, sizeof(*graph->box_of));
	for (u32 i = 0; i < graph->paths.all.len; i++) {
		while (boxes[open].end == i)
			open = boxes[open].parent;
		for (; next < graph->boxes.len && boxes[next].first == i; open = next++)
			boxes[next].parent = open;
		graph->box_of[i] = open;
		flame_paths__prefetch(&graph->paths, i);
		count__add(&boxes[open].count,
			   flame_paths__row(&graph->paths, &graph->paths.all.at[i])->count);
	}
	for (u32 id = graph->boxes.len - 1; id > BOX_ROOT; id--)
		count__add(&boxes[boxes[id].parent].count, boxes[id].count);
}

static void flame_graph__place(struct flame_graph *graph)
{
	/* By box: the period to the left of its next child. */
	OWNED(free) u64 *filled = alloc__zeroed(graph->boxes.len, sizeof(*filled));

	for (u32 id = BOX_ROOT + 1; id < graph->boxes.len; id++) {
		struct box *box = &graph->boxes.at[id];

		filled[id] = box->start = filled[box->parent];
		filled[box->parent] += box->count.period;
	}
}

void flame_graph__grow(struct flame_graph *graph, size_t most, enum box_order order)
{
	CLEANUP(dealer__free) struct dealer dealer = dealer__for(&graph->paths, order);
	CLEANUP(vec__free) branch_vec heap = { 0 };

	heap__push(&heap, (struct branch){ .end = graph->paths.all.len });
	do {
		struct branch branch = heap__pop(&heap);

		vec__push(&graph->boxes, { branch.name, .depth = branch.depth, branch.first,
					   branch.end, branch.prefix });
		dealer__deal(&dealer, &branch);
		vec__for_each(child, &dealer.children) {
			if (child->name != FLAME_ALL)
				heap__push(&heap, *child);
		}
	} while (heap.len && graph->boxes.len < most);
	vec__sort(&graph->boxes, compare_places, NULL);
	flame_graph__count(graph);
	flame_graph__place(graph);
}

void flame_graph__free(struct flame_graph *graph)
{
	flame_paths__free(&graph->paths);
	vec__free(&graph->boxes);
	free(graph->box_of);
}
