/* Spends 200 ms in code that is inlined in a lambda, whose function has no code of its own. */
#include "spin.h"

static inline __attribute__((always_inline)) void innermost()
{
	ROUND();
}

static inline __attribute__((always_inline)) auto make()
{
	return []() __attribute__((noinline))
	{
		FOR_CPU_TIME(cpu_microseconds, 200) innermost();
	};
}

int main()
{
	make()();
	return 0;
}
