/*
 * usage: shares MILLISECONDS
 *
 *	main > left > heavy	50%
 *	main > right > heavy	20%
 *	main > right > light	30%
 */
#include <stdlib.h>

#include "spin.h"

static NOINLINE void heavy(long milliseconds)
{
	SPIN(milliseconds);
}

static NOINLINE void light(long milliseconds)
{
	SPIN(milliseconds);
}

static NOINLINE void left(long tenth)
{
	heavy(5 * tenth);
}

static NOINLINE void right(long tenth)
{
	heavy(2 * tenth);
	light(3 * tenth);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return EXIT_FAILURE;

	long tenth = strtol(argv[1], NULL, 10) / 10;
	left(tenth);
	right(tenth);
	return EXIT_SUCCESS;
}
