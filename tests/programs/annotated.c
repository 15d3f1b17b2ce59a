/*
 * Spends most of 300 ms in `sums`, which has two hot loops between long cold stretches, and the
 * rest in two of its callees. Tests find lines by the words in capitals.
 */
#include <string.h>

#include "spin.h"

#define COLD_CODE() __asm__ volatile(".rept 60; nop; .endr")

static volatile unsigned int divisor = 7;
static char text[100000];

static inline __attribute__((always_inline)) unsigned int stir(unsigned int value)
{
	return value / divisor + value % 3; /* STIR */
}

NOINLINE unsigned int callee(unsigned int value)
{
	for (int i = 0; i < 20000; i++)
		value += value / divisor;
	return value;
}

NOINLINE unsigned int sums(unsigned int value)
{
	COLD_CODE();
	for (int i = 0; i < 100000; i++)  /* LOOP */
		value += stir(value + i); /* CALL */
	for (int i = 0; i < 30000; i++)
		value += value / divisor; /* SECOND */
	value = callee(value);
	for (int i = 0; i < 60; i++)
		value += strlen(text + value % 2);
	COLD_CODE();
	return value;
}

int main(void)
{
	unsigned int value = 0;

	memset(text, 'x', sizeof(text) - 1);
	FOR_CPU_TIME(cpu_microseconds, 300) value = sums(value);
	return 0;
}
