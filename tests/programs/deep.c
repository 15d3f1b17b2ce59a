/*
 * usage: deep DEPTH MILLISECONDS [maze]
 * Spins in `bottom`, under DEPTH frames of `zig`. In a maze each frame is `zig` or `zag` at random,
 * anew for every round, so that hardly any two samples have the same stack.
 */
#include <stdbool.h>
#include <stdlib.h>

#include "spin.h"

static bool maze;

static NOINLINE void bottom(void)
{
	cpu_microseconds();
	ROUND();
}

// NOLINTBEGIN(misc-no-recursion)
static void zig(long depth);
static void zag(long depth);

#define DESCEND(depth) \
	((depth) == 1 ? bottom() : maze && random() % 2 ? zag((depth)-1) : zig((depth)-1))

static NOINLINE void zig(long depth)
{
	DESCEND(depth);
}

static NOINLINE void zag(long depth)
{
	DESCEND(depth);
}
// NOLINTEND(misc-no-recursion)

int main(int argc, char **argv)
{
	if (argc < 3)
		return EXIT_FAILURE;

	long depth = strtol(argv[1], NULL, 10);
	maze = argc > 3;
	FOR_CPU_TIME(cpu_microseconds, strtol(argv[2], NULL, 10))
	zig(depth);
	return EXIT_SUCCESS;
}
