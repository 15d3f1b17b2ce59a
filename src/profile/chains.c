/*
 * Chains are merged from the top down, by dealing a node's paths out to its children. A branch
 * that is too small to show is never opened, and neither hashing nor a whole tree is needed.
 */
#include "profile/chains.h"

/* One member's chain, as a range of `symbols`. */
struct path {
	size_t at, end;
	struct count count;
	/* The next path of the same branch, plus one. */
	u32 next;
};

struct branch {
	struct chain_node node;
	u32 paths;
};

struct chain_work {
	VEC(symbol_id) symbols;
	VEC(struct path) paths;
	/* The branches still to open, the next one last. */
	VEC(struct branch) pending;
	/* By symbol, while a node is dealt out: its child in `pending`, plus one. */
	u32 *child_of;
};

void chains__init(struct chains *chains, const struct hist *hist)
{
	*chains = (struct chains){ .hist = hist, .work = alloc__zeroed(1, sizeof(*chains->work)) };
	chains->work->child_of = alloc__zeroed(hist->profile->symbols.len, sizeof(u32));
}

void chains__free(struct chains *chains)
{
	vec__free(&chains->nodes);
	vec__free(&chains->work->symbols);
	vec__free(&chains->work->paths);
	vec__free(&chains->work->pending);
	free(chains->work->child_of);
	free(chains->work);
}

double chains__share(const struct chains *chains, const struct chain_node *node)
{
	bool of_parent = chains->hist->view->chain_style == CHAINS_FRACTAL;

	return percent(node->count.period,
		       of_parent ? node->parent_period : chains->hist->whole.period);
}

/*
 * A row's own samples bring their whole stack. Those that it has as a caller bring the part that
 * starts at the row: its callers, or in the other order, its callees.
 */
static void chains__add_path(struct chains *chains, const struct member *member)
{
	const struct profile *profile = chains->hist->profile;
	const struct view *view = chains->hist->view;
	const struct row *row = &profile->rows.at[member->row];
	struct chain_work *work = chains->work;
	bool inwards = view->chain_order == CHAIN_CALLER_FIRST;
	frame_id frames[PROFILE_MAX_FRAMES];
	size_t first = inwards ? 0 : member->innermost;
	struct stack_scope scope = view->filter.scope;

	if (inwards && !member->self)
		scope.max_frames = member->outermost + 1;

	size_t end = profile__unwind(profile, row->stack, scope, frames);
	vec__push(&work->paths, { work->symbols.len, work->symbols.len + end - first, row->count,
				  .next = work->paths.len });
	vec__reserve(&work->symbols, end - first);
	for (size_t i = first; i < end; i++)
		work->symbols.at[work->symbols.len++] =
			profile->frames.at[frames[inwards ? end - 1 - i : i]].symbol;
}

/* Lightest first, since the last is opened first. */
static int compare_branches(const void *left, const void *right, void *profile)
{
	const struct chain_node *a = left, *b = right;

	return COMPARE(a->count.period, b->count.period)
		       ?: strcmp(profile__symbol_name(profile, b->symbol),
				 profile__symbol_name(profile, a->symbol));
}

/* Deals the list `paths` out to new pending branches. Returns the count of those that end. */
static struct count chains__deal(struct chains *chains, u32 paths, u32 depth, u64 period)
{
	struct chain_work *work = chains->work;
	size_t first = work->pending.len, kept = first;
	struct count ending = { 0 };

	for (u32 id = paths, next; id; id = next) {
		struct path *path = &work->paths.at[id - 1];

		next = path->next;
		if (path->at == path->end) {
			count__add(&ending, path->count);
			continue;
		}

		symbol_id symbol = work->symbols.at[path->at++];
		if (!work->child_of[symbol]) {
			vec__push(&work->pending,
				  { { symbol, depth, .parent_period = period }, 0 });
			work->child_of[symbol] = work->pending.len;
		}

		struct branch *child = &work->pending.at[work->child_of[symbol] - 1];
		count__add(&child->node.count, path->count);
		path->next = child->paths;
		child->paths = id;
	}
	for (size_t i = first; i < work->pending.len; i++) {
		const struct branch *child = &work->pending.at[i];

		work->child_of[child->node.symbol] = 0;
		if (chains__share(chains, &child->node) >= chains->hist->view->chain_limit)
			work->pending.at[kept++] = *child;
	}
	work->pending.len = kept;
	if (kept > first) {
		qsort_r(&work->pending.at[first], kept - first, sizeof(struct branch),
			compare_branches, (void *)chains->hist->profile);
		work->pending.at[first].node.last = true;
	}
	return ending;
}

void chains__merge(struct chains *chains, entry_id leaf)
{
	const struct hist *hist = chains->hist;
	const struct entry *entry = &hist->entries.at[leaf];
	const struct chain_node whole = { .count = entry->total,
					  .parent_period = entry->total.period };
	struct chain_work *work = chains->work;

	chains->nodes.len = work->symbols.len = work->paths.len = 0;
	if (chains__share(chains, &whole) < hist->view->chain_limit)
		return;
	vec__for_each(member, &entry->members) {
		const struct member *last = &vec__last(&entry->members);

		__builtin_prefetch(
			&hist->profile->rows
				 .at[member[MIN(2 * PREFETCH_DISTANCE, last - member)].row]);
		profile__prefetch_leaf(hist->profile,
				       member[MIN(PREFETCH_DISTANCE, last - member)].row);
		chains__add_path(chains, member);
	}

	chains__deal(chains, work->paths.len, 0, entry->total.period);
	while (work->pending.len) {
		struct branch branch = work->pending.at[--work->pending.len];

		branch.node.ending = chains__deal(chains, branch.paths, branch.node.depth + 1,
						  branch.node.count.period);
		vec__push(&chains->nodes, branch.node);
	}
}
