/* Spends 100 ms reading the clock, which the vDSO does without the kernel. */
#include "spin.h"

int main(void)
{
	struct timespec now;

	FOR_CPU_TIME(cpu_microseconds, 100)
	{
		for (int i = 0; i < 10000; i++)
			clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	}
	return 0;
}
