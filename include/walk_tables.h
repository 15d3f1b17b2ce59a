/*
 * The tables that give an address its rule. Userspace writes them, in memory that BPF reads, and
 * only ever appends; a single store then makes the new part reachable.
 *
 *	process -> its mappings -> a file's directory -> a piece of 64 KiB -> a rule's number
 *
 * Files are shared by all the processes that map them, and rules by all files. A position is in
 * 32-bit words from the start of the heap, and zero means "not there".
 */
#pragma once

#include "walk_rule.h"

#define WALK_SPACE_SLOTS (64 * 1024)
#define WALK_MAX_RULES (16 * 1024)
#define WALK_MAX_MAPPINGS (64 * 1024)
#define WALK_PIECE_SIZE (64 * 1024)
/* A piece is indexed by blocks, so a lookup touches two cache lines and not a dozen. */
#define WALK_BLOCK_SIZE 128
#define WALK_BLOCKS (WALK_PIECE_SIZE / WALK_BLOCK_SIZE)

struct walk_mapping {
	__u64 start, end;
	/* The address that the file's offset zero would have. */
	__u64 origin;
	/* Of the positions of its pieces, by file offset; zero for code without a file. */
	__u32 directory;
	__u32 pieces;
};

/* One generation of one address space. Its mappings follow, by address. */
struct walk_space {
	__u64 id;
	__u64 count;
};

/* Its entries follow, by offset. Each holds until the next. */
struct walk_piece {
	/* The entry that holds at the start of each block; then the last entry, twice. */
	__u16 firsts[WALK_BLOCKS + 2];
};

struct walk_entry {
	__u16 offset, rule;
};

/* The heap's size is a power of two, with this much more so that masked positions are safe. */
#define WALK_HEAP_SLACK sizeof(struct walk_piece)

struct walk_tables {
	/* By pid. */
	__u32 spaces[WALK_SPACE_SLOTS];
	struct walk_rule rules[WALK_MAX_RULES];
	__u32 heap[];
};

#define WALK_WORDS(type) (sizeof(type) / sizeof(__u32))

struct walk_index {
	struct walk_tables *tables;
	/* The heap's words, minus one. */
	__u32 mask;
};

WALK_INLINE void *walk_index__at(struct walk_index index, __u64 position)
{
	return &index.tables->heap[position & index.mask];
}

#define WALK_SEARCH_STEPS(count) (32 - __builtin_clz((count)-1))

/*
 * All ones if `a` is at most `b`; both are below 2^63. With no branch, the verifier has one path
 * through a search.
 */
WALK_INLINE __u64 walk__at_most(__u64 a, __u64 b)
{
	__s64 difference = a - b - 1;

	__asm__("" : "+r"(difference));
	difference >>= 63;
	__asm__("" : "+r"(difference));
	return difference;
}

/* The position of the mappings of that generation of a process, or zero. */
WALK_INLINE __u32 walk_index__space(struct walk_index index, __u32 pid, __u64 id)
{
	__u32 position = index.tables->spaces[pid % WALK_SPACE_SLOTS];
	const struct walk_space *space = walk_index__at(index, position);

	return position && space->id == id ? position : 0;
}

WALK_INLINE struct walk_rule walk_index__piece_rule(struct walk_index index, __u64 position,
						    __u16 offset)
{
	const struct walk_piece *piece = walk_index__at(index, position);
	__u64 first = piece->firsts[offset / WALK_BLOCK_SIZE];
	__u64 count = piece->firsts[offset / WALK_BLOCK_SIZE + 1] - first + 1;
	const struct walk_entry *entry;

	position += WALK_WORDS(*piece) + first;
	WALK_UNROLLED
	for (int step = 0; step < WALK_SEARCH_STEPS(WALK_BLOCK_SIZE + 1) && count > 1; step++) {
		entry = walk_index__at(index, position + count / 2);
		position += count / 2 & walk__at_most(entry->offset, offset);
		count -= count / 2;
	}
	entry = walk_index__at(index, position);
	return index.tables->rules[entry->rule % WALK_MAX_RULES];
}

WALK_INLINE struct walk_rule walk_index__rule(struct walk_index index, __u64 position,
					      __u64 address)
{
	const struct walk_space *space = walk_index__at(index, position);
	const struct walk_mapping *mapping;
	__u64 count = space->count;

	position += WALK_WORDS(*space);
	WALK_UNROLLED
	for (int step = 0; step < WALK_SEARCH_STEPS(WALK_MAX_MAPPINGS) && count > 1; step++) {
		__u64 half = count / 2 * WALK_WORDS(*mapping);

		mapping = walk_index__at(index, position + half);
		/* Halved, since the vsyscall page is a mapping too. A start is even. */
		position += half & walk__at_most(mapping->start / 2, address / 2);
		count -= count / 2;
	}
	mapping = walk_index__at(index, position);
	if (address < mapping->start || address >= mapping->end)
		return RULE_OF_KIND(RULE_NOT_CODE);

	__u64 offset = address - mapping->origin;
	if (offset / WALK_PIECE_SIZE >= mapping->pieces)
		return RULE_OF_KIND(RULE_NO_TABLE);

	const __u32 *piece = walk_index__at(index, mapping->directory + offset / WALK_PIECE_SIZE);
	position = *piece;
	return position ? walk_index__piece_rule(index, position, offset)
			: RULE_OF_KIND(RULE_NOT_LOADED);
}
