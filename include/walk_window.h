/*
 * The walker's copy of a stack. Reading user memory from BPF costs far more per call than per
 * byte, so the stack is copied a window at a time. A copy that touches an absent page fails whole,
 * so a window never crosses a page boundary. The last two are kept, since a frame may lie across.
 */
#pragma once

#include <stdbool.h>

#include "walk_rule.h"

#define WALK_WINDOW 4096
#define WALK_KEPT (2 * WALK_WINDOW)

struct walk_window {
	/* The addresses that have been copied. */
	__u64 start, end;
	/* An address is at its own offset modulo WALK_KEPT. The rest is for the verifier's sake. */
	__u8 bytes[WALK_KEPT + WALK_WINDOW];
};

/* Copies memory of the thread that is walked; or else zeroes `to`, and returns false. */
typedef bool walk_read_fn(void *source, void *to, __u32 size, __u64 address);

/* Calls walk_window__fill, out of line. */
typedef bool walk_fill_fn(void *source, __u64 start, __u64 end);

/*
 * Copies a range of at most WALK_WINDOW bytes, and what follows it in its window. Only its last
 * byte has to be there: the rest is a margin, which may reach below the stack.
 */
WALK_INLINE bool walk_window__fill(struct walk_window *window, walk_read_fn *read, void *source,
				   __u64 start, __u64 end)
{
	const __u64 cache_line = 64;
	bool copied = false;

	if (start < window->start || start > window->end)
		window->start = window->end = start & -cache_line;
	WALK_UNROLLED
	for (int i = 0; i < 2 && window->end < end; i++) {
		/* Spelled with a mask so that the verifier sees 1 to WALK_WINDOW. */
		__u32 size = (~window->end & (WALK_WINDOW - 1)) + 1;

		copied = read(source, &window->bytes[window->end % WALK_KEPT], size, window->end);
		window->end += size;
	}
	if (!copied)
		window->start = window->end = 0;
	else if (window->end - window->start > WALK_KEPT)
		window->start = window->end - WALK_KEPT;
	return copied;
}

WALK_INLINE bool walk_window__cover(struct walk_window *window, walk_fill_fn *fill, void *source,
				    __u64 start, __u64 end)
{
	return __builtin_expect(start >= window->start && end <= window->end, 1) ||
	       fill(source, start, end);
}

/*
 * Eight bytes of what is covered. An i386 program's words are aligned to only four, which BPF
 * allows of map values. But clang would load them byte by byte, if it could see where they lie.
 */
WALK_INLINE __u64 walk_window__word(const struct walk_window *window, __u64 address)
{
	const void *at = &window->bytes[address % WALK_KEPT];
	__u64 word;

#ifdef __bpf__
	at = __builtin_assume_aligned(at, sizeof(word));
#endif
	__builtin_memcpy(&word, at, sizeof(word));
	return word;
}
