/* usage: perf_file KIND little|big file|pipe > FILE. The samples are in this program. */
#include "perf_file.h"

#include <stdlib.h>

extern const char program_start[] __asm__("__executable_start");

#define FUNCTION(name)                        \
	static void name(void)                \
	{                                     \
		__asm__ volatile("nop; nop"); \
	}

FUNCTION(first)
FUNCTION(second)
FUNCTION(third)

int main(int argc, char **argv)
{
	char path[4096];

	if (argc != 4 || !realpath("/proc/self/exe", path))
		return EXIT_FAILURE;
	for (size_t i = 0; i < sizeof(perf_kinds) / sizeof(*perf_kinds); i++) {
		if (strcmp(argv[1], perf_kinds[i].name))
			continue;
		perf_file__write(&(struct perf_file){
			stdout,
			&perf_kinds[i],
			!strcmp(argv[2], "big"),
			!strcmp(argv[3], "pipe"),
			PERF_FILE_SAMPLES,
			path,
			(uintptr_t)program_start,
			{ (uintptr_t)first + 1, (uintptr_t)second + 1, (uintptr_t)third + 1 } });
		return EXIT_SUCCESS;
	}
	return EXIT_FAILURE;
}
