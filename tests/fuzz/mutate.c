/*
 * usage: mutate COUNT DIR FILE...
 * Writes COUNT mutants of the files. libFuzzer's own depend on addresses and timing, whatever its
 * seed; these are the same on every run.
 */
#include "../support/test.h"
#include "base/file.h"

#define MAX_CHANGES 4
#define MAX_SPAN 24

static void mutate(byte_vec *bytes, const byte_vec *other, u64 *seed)
{
	static const u8 edges[] = { 0, 1, 0x7f, 0x80, 0xff };
	size_t at = random_below(seed, bytes->len), from = random_below(seed, other->len);
	size_t span = 1 + random_below(seed, MAX_SPAN), word = (size_t)1 << span % 4;

	switch (random_below(seed, 8)) {
	case 0:
		vec__remove(bytes, at, MIN(span, bytes->len - at - 1));
		break;
	case 1:
		vec__splice(bytes, at, 0, other->at + from, MIN(span, other->len - from));
		break;
	case 2:
	case 3:
		memset(bytes->at + at, edges[from % sizeof(edges)], MIN(word, bytes->len - at));
		break;
	case 4:
		bytes->at[at] = other->at[from];
		break;
	case 5:
		bytes->at[at] += span - MAX_SPAN / 2;
		break;
	default:
		bytes->at[at] ^= 1 << span % 8;
	}
}

static byte_vec random_file(char **paths, u32 count, u64 *seed)
{
	byte_vec bytes = { 0 };

	bytes.at = alloc__check(file__read(&bytes.len, "%s", paths[random_below(seed, count)]));
	bytes.cap = bytes.len;
	return bytes;
}

int main(int argc, char **argv)
{
	u64 seed = 1;

	if (argc < 4)
		return EXIT_FAILURE;
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
		CLEANUP(vec__free) byte_vec bytes = random_file(argv + 3, argc - 3, &seed);
		CLEANUP(vec__free) byte_vec other = random_file(argv + 3, argc - 3, &seed);
		OWNED(free) char *path = alloc__format("%s/%ld", argv[2], left);
		OWNED(fclose) FILE *out = fopen(path, "we");

		for (u32 changes = 1 + random_below(&seed, MAX_CHANGES); changes; changes--)
			mutate(&bytes, &other, &seed);
		if (!out || !fwrite(bytes.at, bytes.len, 1, out))
			return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
