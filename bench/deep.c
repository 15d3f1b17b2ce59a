/* usage: deep FRAMES: spins for ever, on a stack of so many frames with frame pointers. */
#include <stdlib.h>

/* main, and libc's three below it. */
#define FIRST_FRAMES 4
#define NOINLINE __attribute__((noinline))

static volatile unsigned long sink;

/* Four functions in turn, so that the stack is not one return address over and over. */
static void step0(int), step1(int), step2(int), step3(int);

#define STEP(name, next)                       \
	NOINLINE static void name(int left)    \
	{                                      \
		if (left > 1)                  \
			next(left - 1);        \
		for (;; sink++) {              \
			if (sink == 1UL << 63) \
				return;        \
		}                              \
	}

// NOLINTBEGIN(misc-no-recursion)
STEP(step0, step1)
STEP(step1, step2)
STEP(step2, step3)
STEP(step3, step0)
// NOLINTEND(misc-no-recursion)

int main(int argc, char **argv)
{
	step0(argc > 1 ? atoi(argv[1]) - FIRST_FRAMES : 1);
	return (int)sink;
}
