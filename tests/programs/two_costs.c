/* usage: two_costs PARSE_MILLISECONDS WRITE_MILLISECONDS [EXTRA_MILLISECONDS] */
#include <stdlib.h>

#include "spin.h"

static NOINLINE void parse(long milliseconds)
{
	SPIN(milliseconds);
}

static NOINLINE void write_out(long milliseconds)
{
	SPIN(milliseconds);
}

static NOINLINE void extra(long milliseconds)
{
	SPIN(milliseconds);
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return EXIT_FAILURE;
	parse(strtol(argv[1], NULL, 10));
	write_out(strtol(argv[2], NULL, 10));
	if (argc > 3)
		extra(strtol(argv[3], NULL, 10));
	return EXIT_SUCCESS;
}
