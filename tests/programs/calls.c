/*
 * usage: calls STEP...
 *
 *	left=N right=N	call getppid so often, from the function of that name
 *	naps=N		sleep for a moment, so often
 *	seeks=N		call lseek with N different offsets
 *	open=PATH	try to open it
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "spin.h"

#define REPEATER(name, call)                     \
	static NOINLINE void name(long count)    \
	{                                        \
		for (long i = 0; i < count; i++) \
			call;                    \
	}

REPEATER(left, getppid())
REPEATER(right, getppid())
REPEATER(naps, usleep(1000))
REPEATER(seeks, lseek(-1, i, SEEK_SET))

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		char *value = argv[i], *step = strsep(&value, "=");
		long count = strtol(value ?: "", NULL, 10);

		if (!strcmp(step, "left"))
			left(count);
		else if (!strcmp(step, "right"))
			right(count);
		else if (!strcmp(step, "naps"))
			naps(count);
		else if (!strcmp(step, "seeks"))
			seeks(count);
		else if (!strcmp(step, "open") && value)
			close(open(value, O_RDONLY));
		else
			return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
