/*
 * Calls `labs` through the PLT a hundred times, with a page fault in the stub each time: some CPUs
 * hardly ever take an interrupt in one. `abs` and `llabs` have stubs that never run.
 */
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#define PAGE 4096

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names. */
extern char __executable_start[], etext[];

/* Through a pointer, so that it needs no stub. */
static int (*volatile const advise)(void *, size_t, int) = madvise;

/* Has a page to itself, and unmaps the code on both sides of it. */
__attribute__((noinline, aligned(PAGE))) static long call_cold_stub(long number)
{
	char *page = (char *)call_cold_stub;

	advise(__executable_start, page - __executable_start, MADV_DONTNEED);
	advise(page + PAGE, etext - (page + PAGE), MADV_DONTNEED);
	return labs(number);
}

__attribute__((aligned(PAGE))) int main(int argc, char **argv __attribute__((unused)))
{
	volatile long sink = argc > 1 ? abs(argc) + llabs(argc) : 0;

	for (long i = 0; i < 100; i++)
		sink = call_cold_stub(i);
	return sink < 0;
}
