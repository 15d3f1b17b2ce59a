/* Stacks that differ only in addresses read alike, so they are first merged by their words. */
#include "formats/folded.h"

#include <inttypes.h>

#include "base/text.h"

/* A stack of words. Node zero is the empty one. */
struct node {
	KEY(u32 parent; string_id word;)
};

struct line {
	KEY(string_id comm; u32 node;)
	u64 samples;
	/* Its place in the order of all stacks. */
	u32 rank;
};

struct folder {
	const struct profile *profile;
	bool no_inlines;
	struct strings words;
	TABLE(struct node) nodes;
	TABLE(struct line) lines;
	/* By symbol, by stack and by the profile's string; zero until it is known. */
	string_id *symbol_words, *comm_words;
	u32 *stack_nodes;
	/* Of the line that is being printed, innermost first. */
	VEC(string_id) path;
};

static string_id folder__word(struct folder *folder, const char *name, const char *suffix)
{
	OWNED(free) char *field = text__field(*name ? name : UNKNOWN_NAME, ";", ':');
	OWNED(free) char *word = alloc__format("%s%s", field, suffix);

	return strings__intern(&folder->words, word);
}

static u32 folder__push_one(struct folder *folder, u32 parent, frame_id frame)
{
	const struct profile *profile = folder->profile;
	symbol_id symbol = profile->frames.at[frame].symbol;
	string_id *word = &folder->symbol_words[symbol];

	if (!*word)
		*word = folder__word(folder, profile__symbol_name(profile, symbol),
				     profile__in_kernel(profile, symbol) ? "_[k]" : "");
	return table__intern(&folder->nodes, { .parent = parent, .word = *word });
}

static u32 folder__push(struct folder *folder, u32 node, frame_id frame)
{
	do {
		node = folder__push_one(folder, node, frame);
		frame = folder->profile->frames.at[frame].inner;
	} while (frame != FRAME_UNKNOWN && !folder->no_inlines);
	return node;
}

static u32 folder__node(struct folder *folder, stack_id stack)
{
	const struct stack *stacks = folder->profile->stacks.at;
	stack_id unknown[PROFILE_MAX_DEPTH];
	size_t count = 0;

	for (; stack != STACK_NONE && !folder->stack_nodes[stack]; stack = stacks[stack].parent)
		unknown[count++] = stack;

	u32 node = folder->stack_nodes[stack];
	while (count--)
		node = folder->stack_nodes[unknown[count]] =
			folder__push(folder, node, stacks[unknown[count]].frame);
	return node;
}

static void folder__add_rows(struct folder *folder, const struct filter *filter, event_id event)
{
	const struct profile *profile = folder->profile;
	CLEANUP(sieve__free) struct sieve sieve;
	string_id parent;

	sieve__init(&sieve, filter, profile);
	vec__for_each(row, &profile->rows) {
		if (row->event != event || sieve__judge(&sieve, row, &parent) != VERDICT_SHOWN)
			continue;

		string_id comm = profile->contexts.at[row->context].comm;
		if (!folder->comm_words[comm])
			folder->comm_words[comm] =
				folder__word(folder, profile__text(profile, comm), "");

		u32 node = folder__node(folder, row->stack);
		table__entry(&folder->lines, { .comm = folder->comm_words[comm], .node = node })
			->samples += row->count.samples;
	}
}

static int compare_words(const struct folder *folder, string_id a, string_id b)
{
	return a == b ? 0
		      : strcmp(strings__get(&folder->words, a), strings__get(&folder->words, b));
}

static int compare_siblings(const void *left, const void *right, void *context)
{
	const struct folder *folder = context;
	const struct node *a = &folder->nodes.at[*(const u32 *)left];
	const struct node *b = &folder->nodes.at[*(const u32 *)right];

	return COMPARE(a->parent, b->parent) ?: compare_words(folder, a->word, b->word);
}

/* Numbers the nodes depth first, siblings by word. A parent's id is below its children's. */
static void folder__rank_lines(struct folder *folder)
{
	size_t count = folder->nodes.len;
	OWNED(free) u32 *sizes = alloc__zeroed(count, sizeof(u32));
	OWNED(free) u32 *ranks = alloc__zeroed(count, sizeof(u32));
	CLEANUP(vec__free) u32_vec order = { 0 };
	u32 parent = TABLE_NONE, next = 0;

	for (size_t id = count - 1; id > 0; id--) {
		sizes[folder->nodes.at[id].parent] += ++sizes[id];
		vec__push(&order, id);
	}
	vec__sort(&order, compare_siblings, folder);
	vec__for_each(id, &order) {
		if (folder->nodes.at[*id].parent != parent) {
			parent = folder->nodes.at[*id].parent;
			next = ranks[parent] + 1;
		}
		ranks[*id] = next;
		next += sizes[*id];
	}
	vec__for_each(line, &folder->lines)
		line->rank = ranks[line->node];
}

static int compare_lines(const void *left, const void *right, void *folder)
{
	const struct line *a = left, *b = right;

	return compare_words(folder, a->comm, b->comm) ?: COMPARE(a->rank, b->rank);
}

static void folder__print(struct folder *folder, const struct line *line, FILE *out)
{
	for (u32 node = line->node; node; node = folder->nodes.at[node].parent)
		vec__push(&folder->path, folder->nodes.at[node].word);
	fputs_unlocked(strings__get(&folder->words, line->comm), out);
	while (folder->path.len) {
		putc_unlocked(';', out);
		fputs_unlocked(strings__get(&folder->words, folder->path.at[--folder->path.len]),
			       out);
	}
	fprintf(out, " %" PRIu64 "\n", line->samples);
}

void folded__write(FILE *out, const struct profile *profile, const struct filter *filter,
		   event_id event)
{
	OWNED(free)
	string_id *symbol_words = alloc__zeroed(profile->symbols.len, sizeof(string_id));
	OWNED(free)
	string_id *comm_words = alloc__zeroed(profile->strings.texts.len, sizeof(string_id));
	OWNED(free) u32 *stack_nodes = alloc__zeroed(profile->stacks.len, sizeof(u32));
	struct folder folder = { .profile = profile,
				 .no_inlines = filter->scope.no_inlines,
				 .symbol_words = symbol_words,
				 .comm_words = comm_words,
				 .stack_nodes = stack_nodes };

	strings__init(&folder.words);
	table__intern(&folder.nodes, { .parent = TABLE_NONE });
	folder__add_rows(&folder, filter, event);
	folder__rank_lines(&folder);
	vec__sort(&folder.lines, compare_lines, &folder);
	vec__for_each(line, &folder.lines)
		folder__print(&folder, line, out);

	strings__free(&folder.words);
	table__free(&folder.nodes);
	table__free(&folder.lines);
	vec__free(&folder.path);
}
