#include "elf/go.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
/* An entry of the function index is the offsets of a function's code and of its description. */
#define INDEX_ENTRY_SIZE 8

enum go_flags {
	/* Goroutines and threads start here. */
	GO_TOP_FRAME = 1,
	/* It sets the stack pointer, in a way that the deltas do not tell. */
	GO_SETS_SP = 2,
};

struct go_function {
	u64 start, end;
	const char *name;
	/* Pairs of changes to the stack's depth and to the address. */
	struct cursor deltas;
	u8 flags;
};

static struct cursor from(struct cursor bytes, u64 offset)
{
	cursor__take(&bytes, offset);
	return bytes;
}

void go_table__open(struct go_table *go, const struct image *image)
{
	struct cursor table = image__section_bytes(image, ".gopclntab", NULL);
	struct section text;

	if (!cursor__left(&table))
		table = image__section_bytes(image, ".data.rel.ro.gopclntab", NULL);

	struct cursor in = table;
	u32 magic = cursor__u32(&in);
	u32 sizes = cursor__u32(&in);
	u8 quantum = sizes >> 16, word_size = sizes >> 24;
	/* Functions, files, the start of the code; then where names, units, files, deltas and the
	 * index are. */
	u64 fields[8];

	*go = (struct go_table){ 0 };
	if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || word_size != image__word_size(image))
		return;
	array__for_each(field, fields)
		*field = cursor__uint(&in, word_size);
	*go = (struct go_table){ .text = fields[2],
				 .names = from(table, fields[3]),
				 .deltas = from(table, fields[6]),
				 .functions = from(table, fields[7]),
				 .word_size = word_size,
				 .quantum = quantum,
				 .has_start_line = magic == MAGIC_1_20 };
	/* The start may be left to a relocation. Then it is only sure if all of the code is Go's.
	 */
	if (!go->text && image__find_section(image, ".text", &text) && fields[0] < UINT32_MAX) {
		struct cursor last = from(go->functions, fields[0] * INDEX_ENTRY_SIZE);

		go->text = text.header.sh_size - cursor__u32(&last) < 64 ? text.header.sh_addr : 0;
	}
	if (go->text && fields[0] < cursor__left(&go->functions) / INDEX_ENTRY_SIZE)
		go->count = fields[0];
}

static u64 go_table__start(const struct go_table *go, u64 index)
{
	struct cursor in = from(go->functions, index * INDEX_ENTRY_SIZE);

	return go->text + cursor__u32(&in);
}

static struct go_function go_table__function(const struct go_table *go, u64 index)
{
	struct cursor entry = from(go->functions, index * INDEX_ENTRY_SIZE + sizeof(u32));
	struct cursor in = from(go->functions, cursor__u32(&entry));
	struct go_function function = { go_table__start(go, index),
					go_table__start(go, index + 1) };
	/* Its code, name, arguments, deferred return, stack deltas, and four more. */
	u32 fields[9];

	array__for_each(field, fields)
		*field = cursor__u32(&in);
	cursor__take(&in, (go->has_start_line ? sizeof(u32) : 0) + 1);
	function.flags = cursor__u8(&in);

	struct cursor name = from(go->names, fields[1]);
	function.name = in.overrun ? "" : cursor__string(&name);
	if (fields[4] && !in.overrun)
		function.deltas = from(go->deltas, fields[4]);
	return function;
}

void go_table__add_functions(const struct go_table *go, function_vec *functions)
{
	for (u64 i = 0; i < go->count; i++) {
		struct go_function function = go_table__function(go, i);

		if (*function.name)
			vec__push(functions, { .start = function.start,
					       .end = function.end,
					       .name = function.name });
	}
}

/* With a link register, a frame has the return address at its bottom. */
static struct walk_rule linked_rule(const struct go_function *function, s64 depth)
{
	/* A signal handler makes up a call of these two, and pushes the link register for that. */
	bool injected = !strcmp(function->name, "runtime.asyncPreempt") ||
			!strcmp(function->name, "runtime.sigpanic");
	struct walk_rule rule = depth ? (struct walk_rule){ .kind = RULE_PLAIN,
							    .base = ARCH_SP,
							    .near_register = true }
				      : RULE_IN_LINK(RULE_RETURN_IN_REGISTER);

	rule.offset = depth + (injected ? ARCH_STACK_ALIGNMENT : 0);
	return rule;
}

static struct walk_rule go_rule(const struct go_function *function, s64 depth, u8 word_size)
{
	/* The scheduler's stack starts at these two: what called them may be running elsewhere by
	 * now. */
	if (function->flags & GO_TOP_FRAME || !strcmp(function->name, "runtime.mcall") ||
	    !strcmp(function->name, "runtime.morestack"))
		return RULE_OF_KIND(RULE_ENTRY);
	if (function->flags & GO_SETS_SP)
		return RULE_OF_KIND(depth > 0 && word_size == 8 ? RULE_SWITCHED_STACK
								: RULE_TOO_HARD);
	if (depth < 0 || depth + ARCH_STACK_ALIGNMENT > RULE_MAX_OFFSET)
		return RULE_OF_KIND(RULE_TOO_HARD);

	/* Go preserves no register. A frame has the frame pointer just below the return address. */
	struct walk_rule rule = ARCH_HAS_LINK ? linked_rule(function, depth)
					      : RULE_FROM_SP(RULE_PLAIN, depth, word_size);
	rule.lost = RULE_BX | RULE_OTHERS;
	rule.saved = depth ? RULE_FP : 0;
	rule.fp_slot = 1;
	return rule;
}

static void go_table__paint_function(const struct go_table *go, struct go_function function,
				     struct rule_painter *painter)
{
	s32 depth = -1;

	for (u64 at = function.start; at < MIN(function.end, painter->end);) {
		u32 zigzag = cursor__uleb(&function.deltas);
		u64 next = at + (u64)(u32)cursor__uleb(&function.deltas) * go->quantum;

		if (function.deltas.overrun || (!zigzag && at != function.start))
			break;
		depth += (u32)(-(zigzag & 1) ^ zigzag >> 1);
		rule_painter__paint(painter, at, MIN(next, function.end),
				    go_rule(&function, depth, go->word_size));
		at = next;
	}
}

void go_table__paint(const struct go_table *go, struct rule_painter *painter)
{
	u64 first = 0;

	for (u64 count = go->count; count > 1; count -= count / 2) {
		if (go_table__start(go, first + count / 2) <= painter->start)
			first += count / 2;
	}
	for (u64 i = first; i < go->count && go_table__start(go, i) < painter->end; i++)
		go_table__paint_function(go, go_table__function(go, i), painter);
}
