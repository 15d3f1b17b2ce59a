/*
 * Chains are merged from the top down, by dealing a node's paths out to its children. A branch
 * that is too small to show is never opened, and neither hashing nor a whole tree is needed.
 */
#include "profile/chains.h"

/* What is left of one member's chain: so many of `symbols`, from there in the view's direction. */
struct path {
	size_t at;
	struct count count;
	u32 left;
	/* The next path of the same branch, plus one. */
	u32 next;
};

struct branch {
	struct chain_node node;
	u32 paths;
};

struct chain_work {
	/* The stacks that have been unwound: each is its depth, and then its symbols from the leaf.
	 */
	u32_vec symbols;
	/* With children, a row is in many entries, so those are kept. By row: where, plus one. */
	size_t *stack_of;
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
	if (hist->view->children && hist->view->chain_style != CHAINS_NONE)
		chains->work->stack_of = alloc__zeroed(hist->profile->rows.len, sizeof(size_t));
}

void chains__free(struct chains *chains)
{
	vec__free(&chains->nodes);
	vec__free(&chains->work->symbols);
	vec__free(&chains->work->paths);
	vec__free(&chains->work->pending);
	free(chains->work->child_of);
	free(chains->work->stack_of);
	free(chains->work);
}

double chains__share(const struct chains *chains, const struct chain_node *node)
{
	bool of_parent = chains->hist->view->chain_style == CHAINS_FRACTAL;

	return percent(node->count.period,
		       of_parent ? node->parent_period : chains->hist->whole.period);
}

/* Where a row's stack is among the symbols. */
static size_t chains__unwind(struct chains *chains, u32 row)
{
	const struct profile *profile = chains->hist->profile;
	struct chain_work *work = chains->work;
	size_t start = work->symbols.len;
	frame_id frames[PROFILE_MAX_FRAMES];

	if (work->stack_of && work->stack_of[row])
		return work->stack_of[row] - 1;
	if (work->stack_of)
		work->stack_of[row] = start + 1;

	size_t count = profile__unwind(profile, profile->rows.at[row].stack,
				       chains->hist->view->filter.scope, frames);
	vec__reserve(&work->symbols, count + 1);
	work->symbols.at[work->symbols.len++] = count;
	for (size_t i = 0; i < count; i++)
		work->symbols.at[work->symbols.len++] = profile->frames.at[frames[i]].symbol;
	return start;
}

/*
 * A row's own samples bring their whole stack. Those that it has as a caller bring the part that
 * starts at the row: its callers, or in the other order, its callees.
 */
static void chains__add_path(struct chains *chains, const struct member *member)
{
	struct chain_work *work = chains->work;
	size_t start = chains__unwind(chains, member->row);
	struct path path = { .count = chains->hist->profile->rows.at[member->row].count,
			     .next = work->paths.len };

	if (chains->hist->view->chain_order == CHAIN_CALLER_FIRST) {
		path.left = member->self ? work->symbols.at[start] : member->outermost + 1U;
		path.at = start + path.left;
	} else {
		path.left = work->symbols.at[start] - member->innermost;
		path.at = start + 1 + member->innermost;
	}
	__builtin_prefetch(&work->symbols.at[path.at]);
	vec__push(&work->paths, path);
}

/* Asks for what chains__add_path will need, in two steps. */
static void chains__prefetch(const struct chains *chains, u32 far_row, u32 near_row)
{
	const struct profile *profile = chains->hist->profile;
	const size_t *stack_of = chains->work->stack_of;

	__builtin_prefetch(&profile->rows.at[far_row].stack);
	__builtin_prefetch(&profile->rows.at[far_row].count.period);
	if (stack_of)
		__builtin_prefetch(&stack_of[far_row]);
	if (!stack_of || !stack_of[near_row])
		profile__prefetch_leaf(profile, near_row);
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
	ssize_t step = chains->hist->view->chain_order == CHAIN_CALLER_FIRST ? -1 : 1;
	struct count ending = { 0 };

	for (u32 id = paths, next; id; id = next) {
		struct path *path = &work->paths.at[id - 1];

		next = path->next;
		if (!path->left--) {
			count__add(&ending, path->count);
			continue;
		}

		symbol_id symbol = work->symbols.at[path->at];
		path->at += step;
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

	chains->nodes.len = work->paths.len = 0;
	if (!work->stack_of)
		work->symbols.len = 0;
	if (chains__share(chains, &whole) < hist->view->chain_limit)
		return;
	vec__for_each(member, &entry->members) {
		const struct member *last = &vec__last(&entry->members);

		chains__prefetch(chains, member[MIN(2 * PREFETCH_DISTANCE, last - member)].row,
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
