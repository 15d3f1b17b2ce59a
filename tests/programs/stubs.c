/* Spends its time calling `labs` through the PLT. `abs` and `llabs` have stubs that never run. */
#include <stdlib.h>

#include "spin.h"

int main(int argc, char **argv __attribute__((unused)))
{
	volatile long sink = argc > 1 ? abs(argc) + llabs(argc) : 0;

	FOR_CPU_TIME(cpu_microseconds, 300)
	{
		for (long i = 0; i < 100000; i++)
			sink = labs(i);
	}
	return sink < 0;
}
