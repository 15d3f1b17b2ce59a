#include "test.h"

#include <locale.h>

/* As in bpfprof's own main. */
__attribute__((constructor)) static void use_utf8(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
}

u32 random_below(u64 *seed, u32 limit)
{
	*seed = *seed * 6364136223846793005 + 1442695040888963407;
	return (*seed >> 33) % limit;
}
