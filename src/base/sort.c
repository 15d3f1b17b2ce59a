/* A radix sort, from the lowest digit, of only the bits that vary. */
#include "base/sort.h"

#define DIGIT_BITS 10
#define DIGITS (1 << DIGIT_BITS)

static void deal(u64 *to, const u64 *from, size_t count, size_t words, unsigned int shift)
{
	size_t next[DIGITS + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		next[(from[i * words] >> shift) % DIGITS + 1] += words;
	for (size_t digit = 1; digit < DIGITS; digit++)
		next[digit] += next[digit - 1];
	for (; count; count--, from += words) {
		size_t *at = &next[(*from >> shift) % DIGITS];

		memcpy(to + *at, from, words * sizeof(u64));
		*at += words;
	}
}

void sort_by_first(void *items, size_t count, size_t size)
{
	const size_t words = size / sizeof(u64);
	u64 *from = items, varying = 0;
	bool sorted = true;

	for (size_t i = 1; i < count; i++) {
		varying |= from[i * words] ^ from[0];
		sorted &= from[(i - 1) * words] <= from[i * words];
	}
	if (sorted)
		return;

	OWNED(free) u64 *spare = alloc__resize(NULL, count, size);
	while (varying) {
		unsigned int shift = __builtin_ctzll(varying);
		u64 *to = from == spare ? items : spare;

		deal(to, from, count, words, shift);
		from = to;
		varying &= ~((u64)(DIGITS - 1) << shift);
	}
	if (from == spare)
		memcpy(items, spare, count * size);
}
