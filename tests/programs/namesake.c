/* Compiled twice, with and without -DFIRST: a program with two static functions called `helper`. */
#include "spin.h"

static NOINLINE void helper(void)
{
	SPIN(60);
}

#ifdef FIRST
void second(void);

int main(void)
{
	helper();
	second();
	return 0;
}
#else
void second(void)
{
	helper();
}
#endif
