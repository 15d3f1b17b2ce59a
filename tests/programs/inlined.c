/* Spends 200 ms in two levels of inlined functions, called from a third. */
#include "spin.h"

#define INLINE static inline __attribute__((always_inline))

INLINE void innermost(void)
{
	ROUND();
}

INLINE void between(void)
{
	FOR_CPU_TIME(cpu_microseconds, 200) innermost();
}

NOINLINE void host(void)
{
	between();
}

INLINE void calling(void)
{
	host();
	__asm__ volatile("nop");
}

int main(void)
{
	calling();
	return 0;
}
