/* A library for turns.c; -Dwork=NAME names its function. It runs without being relocated. */
#include "spin.h"

void work(long (*clock)(void), long milliseconds);

void work(long (*clock)(void), long milliseconds)
{
	FOR_CPU_TIME(clock, milliseconds)
	ROUND();
}
