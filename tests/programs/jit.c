/*
 * usage: jit MILLISECONDS
 * Spends that long under a frame in anonymous memory, which has only a frame pointer. For arm64.
 */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "spin.h"

static long duration;

static NOINLINE void work(void)
{
	SPIN(duration);
}

/* Its frame, and that of the code, are larger than their frame records. */
static NOINLINE int enter(void (*code)(void (*)(void)))
{
	volatile char room[300] = { 0 };

	code(work);
	return room[0];
}

int main(int argc, char **argv)
{
	/* stp x29, x30, [sp, #-96]!; mov x29, sp; blr x0; ldp x29, x30, [sp], #96; ret */
	const uint32_t words[] = { 0xa9ba7bfd, 0x910003fd, 0xd63f0000, 0xa8c67bfd, 0xd65f03c0 };
	char *code = mmap(NULL, sizeof(words), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);

	duration = argc > 1 ? atol(argv[1]) : 0;
	memcpy(code, words, sizeof(words));
	__builtin___clear_cache(code, code + sizeof(words));
	return mprotect(code, sizeof(words), PROT_READ | PROT_EXEC) || enter((void *)code);
}
