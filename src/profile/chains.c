/*
 * Chains are merged from the top down, by dealing a node's paths out to its children. A branch
 * that is too small to show is never opened, and neither hashing nor a whole tree is needed.
 */
#include "profile/chains.h"

#include "profile/stack_batch.h"

/* A row whose stack has been unwound: so many of `symbols`, from the leaf. */
struct unwound {
	struct count count;
	u64 at : 48;
	u64 depth : 16;
};

/* What is left of one member's chain: so many of `symbols`, from there in the view's direction. */
struct path {
	struct count count;
	size_t at;
	u32 left;
	/* While it is dealt out: its branch in `pending`, plus one; zero if it has ended. */
	u32 child;
};

struct branch {
	struct chain_node node;
	/* Its range of the paths. */
	u32 first, paths;
	bool shown;
};

struct chain_work {
	u32_vec symbols;
	/* With children, a row is in many entries, so its stack is kept. By row. */
	struct unwound *kept;
	/* Those of a node are dealt from the one into the same range of the other. */
	VEC(struct path) paths[2];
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
		chains->work->kept = alloc__zeroed(hist->profile->rows.len, sizeof(struct unwound));
}

void chains__free(struct chains *chains)
{
	vec__free(&chains->nodes);
	vec__free(&chains->work->symbols);
	array__for_each(paths, chains->work->paths)
		vec__free(paths);
	vec__free(&chains->work->pending);
	free(chains->work->child_of);
	free(chains->work->kept);
	free(chains->work);
}

double chains__share(const struct chains *chains, const struct chain_node *node)
{
	bool of_parent = chains->hist->view->chain_style == CHAINS_FRACTAL;

	return percent(node->count.period,
		       of_parent ? node->parent_period : chains->hist->whole.period);
}

static struct unwound chains__unwind(struct chains *chains, u32 id)
{
	const struct profile *profile = chains->hist->profile;
	const struct row *row = &profile->rows.at[id];
	struct chain_work *work = chains->work;
	frame_id frames[PROFILE_MAX_FRAMES];
	struct unwound unwound = { row->count, work->symbols.len,
				   profile__unwind(profile, row->stack,
						   chains->hist->view->filter.scope, frames) };

	vec__reserve(&work->symbols, unwound.depth);
	for (size_t i = 0; i < unwound.depth; i++)
		work->symbols.at[unwound.at + i] = profile->frames.at[frames[i]].symbol;
	work->symbols.len += unwound.depth;
	if (work->kept)
		work->kept[id] = unwound;
	return unwound;
}

static bool chains__has_kept(const struct chains *chains, u32 row)
{
	return chains->work->kept && chains->work->kept[row].depth;
}

/*
 * A row's own samples bring their whole stack. Those that it has as a caller bring the part that
 * starts at the row: its callers, or in the other order, its callees.
 */
static struct path chains__path(struct chains *chains, struct member member)
{
	struct unwound row = chains__has_kept(chains, member.row)
				     ? chains->work->kept[member.row]
				     : chains__unwind(chains, member.row);
	u32 callees = member.self ? row.depth : member.outermost + 1U;

	if (chains->hist->view->chain_order == CHAIN_CALLER_FIRST)
		return (struct path){ row.count, row.at + callees - 1, callees };
	return (struct path){ row.count, row.at + member.innermost, row.depth - member.innermost };
}

/* Brings the stacks of a batch of members into the cache, and asks for the rows of the next. */
static void chains__warm(const struct chains *chains, const struct member *members, size_t left)
{
	const struct profile *profile = chains->hist->profile;
	const struct unwound *kept = chains->work->kept;
	struct stack_batch batch = { 0 };

	for (size_t i = STACK_BATCH; i < MIN(left, 2 * (size_t)STACK_BATCH); i++)
		__builtin_prefetch(kept ? (const void *)&kept[members[i].row]
					: &profile->rows.at[members[i].row]);
	for (size_t i = 0; i < MIN(left, STACK_BATCH); i++) {
		if (!chains__has_kept(chains, members[i].row))
			stack_batch__add(&batch, profile->rows.at[members[i].row].stack);
	}
	stack_batch__warm(&batch, profile);
}

/* Lightest first, since the last is opened first. */
static int compare_branches(const void *left, const void *right, void *profile)
{
	const struct chain_node *a = left, *b = right;

	return COMPARE(a->count.period, b->count.period)
		       ?: strcmp(profile__symbol_name(profile, b->symbol),
				 profile__symbol_name(profile, a->symbol));
}

/* Adds a pending branch for each symbol that paths go on with. Returns the count of those that end.
 */
static struct count chains__count(struct chains *chains, struct path *paths, size_t count,
				  struct chain_node child)
{
	struct chain_work *work = chains->work;
	const u32 *symbols = work->symbols.at;
	struct count ending = { 0 };

	while (count--) {
		struct path *path = &paths[count];

		if (count >= STACK_BATCH)
			__builtin_prefetch(&symbols[paths[count - STACK_BATCH].at]);
		if (!path->left) {
			path->child = 0;
			count__add(&ending, path->count);
			continue;
		}
		child.symbol = symbols[path->at];
		if (!work->child_of[child.symbol]) {
			vec__push(&work->pending, { child });
			work->child_of[child.symbol] = work->pending.len;
		}
		path->child = work->child_of[child.symbol];

		struct branch *branch = &work->pending.at[path->child - 1];
		count__add(&branch->node.count, path->count);
		branch->paths++;
	}
	return ending;
}

/* Takes each path a step further, into the range of its branch, if that is shown. */
static void chains__move(struct chains *chains, const struct path *paths, size_t count,
			 struct path *to)
{
	ssize_t step = chains->hist->view->chain_order == CHAIN_CALLER_FIRST ? -1 : 1;
	struct branch *pending = chains->work->pending.at;

	while (count--) {
		const struct path *path = &paths[count];
		struct branch *branch = path->child ? &pending[path->child - 1] : NULL;

		if (branch && branch->shown)
			to[branch->first + branch->paths++] =
				(struct path){ path->count, path->at + step, path->left - 1 };
	}
}

/* Deals a node's paths out to new pending branches. Returns the count of those that end. */
static struct count chains__deal(struct chains *chains, const struct branch *parent, u32 depth)
{
	struct chain_work *work = chains->work;
	struct path *paths = work->paths[depth % 2].at + parent->first;
	size_t first = work->pending.len, kept = first;
	struct count ending = chains__count(
		chains, paths, parent->paths,
		(struct chain_node){ .depth = depth, .parent_period = parent->node.count.period });
	u32 room = parent->first;

	for (size_t i = first; i < work->pending.len; i++) {
		struct branch *child = &work->pending.at[i];

		work->child_of[child->node.symbol] = 0;
		child->shown =
			chains__share(chains, &child->node) >= chains->hist->view->chain_limit;
		child->first = room;
		room += child->shown ? child->paths : 0;
		child->paths = 0;
	}
	if (room > parent->first)
		chains__move(chains, paths, parent->paths, work->paths[!(depth % 2)].at);
	for (size_t i = first; i < work->pending.len; i++) {
		if (work->pending.at[i].shown)
			work->pending.at[kept++] = work->pending.at[i];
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
	const struct branch whole = { { .count = entry->total,
					.parent_period = entry->total.period },
				      .paths = entry->members.len };
	struct chain_work *work = chains->work;

	chains->nodes.len = 0;
	if (!work->kept)
		work->symbols.len = 0;
	if (chains__share(chains, &whole.node) < hist->view->chain_limit)
		return;
	array__for_each(paths, work->paths)
		vec__reserve(paths, whole.paths);
	for (size_t i = 0; i < whole.paths; i++) {
		if (i % STACK_BATCH == 0)
			chains__warm(chains, &entry->members.at[i], whole.paths - i);
		work->paths[0].at[i] = chains__path(chains, entry->members.at[i]);
	}

	chains__deal(chains, &whole, 0);
	while (work->pending.len) {
		struct branch branch = work->pending.at[--work->pending.len];

		branch.node.ending = chains__deal(chains, &branch, branch.node.depth + 1);
		vec__push(&chains->nodes, branch.node);
	}
}
