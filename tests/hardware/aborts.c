/*
 * Takes page faults that pretend.sh makes samples of, with known fields. It must be compiled
 *without frame pointers.
 *
 *	conflict	300 of TX SYNC RETRY CON, and 100 of TX ASYNC CAP-WRITE
 *	explicit	50 of TX SYNC :2a
 *	unflagged	20 whose fields the kernel does not say are there
 *	guest		30, as if it ran a virtual machine
 *
 * Each has the branches alpha -> beta twice, predicted; beta -> delta, mispredicted, in a
 * transaction; and delta -> alpha, an abort.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/personality.h>

#define PAGE 4096
#define PF_VCPU 1
#define PRESENT (PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_WEIGHT)
#define NOINLINE __attribute__((noinline))

enum {
	MISPREDICTED = 1,
	PREDICTED = 2,
	IN_TRANSACTION = 4,
	ABORT = 8,
	ONE_CYCLE = 16,
};

/* clang-format off */
static NOINLINE void alpha(void) { __asm__ volatile("nop"); }
static NOINLINE void beta(void) { __asm__ volatile("nop; nop"); }
static NOINLINE void delta(void) { __asm__ volatile("nop; nop; nop"); }
/* clang-format on */

static const struct frame {
	const struct frame *next;
	void (*word)(void);
} frames[] = {
	{ frames + 1, alpha },
	{ frames + 2, beta },
	{ frames + 3, (void *)(PREDICTED + ONE_CYCLE) },
	{ frames + 4, alpha },
	{ frames + 5, beta },
	{ frames + 6, (void *)(PREDICTED + 7 * ONE_CYCLE) },
	{ frames + 7, beta },
	{ frames + 8, delta },
	{ frames + 9, (void *)(MISPREDICTED + IN_TRANSACTION) },
	{ frames + 10, delta },
	{ frames + 11, alpha },
	{ NULL, (void *)ABORT },
};

static inline __attribute__((always_inline)) void fault(uint64_t address, int count)
{
	void *page = (void *)(address & -PAGE);

	while (count--) {
		if (mmap(page, PAGE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE,
			 -1, 0) != page)
			err(EXIT_FAILURE, "mmap");
		__asm__ volatile("mov %0, %%rbp; movb $1, (%1)"
				 :
				 : "r"(frames), "r"(address)
				 : "rbp", "memory");
		munmap(page, PAGE);
	}
}

static NOINLINE void conflict(void)
{
	fault(PRESENT | PERF_TXN_TRANSACTION | PERF_TXN_SYNC | PERF_TXN_RETRY | PERF_TXN_CONFLICT,
	      300);
	fault(PRESENT | PERF_TXN_TRANSACTION | PERF_TXN_ASYNC | PERF_TXN_CAPACITY_WRITE, 100);
}

static NOINLINE void explicit(void)
{
	fault(0x2aULL << PERF_TXN_ABORT_SHIFT | PRESENT | PERF_TXN_TRANSACTION | PERF_TXN_SYNC, 50);
}

static NOINLINE void unflagged(void)
{
	fault(0x2aULL << PERF_TXN_ABORT_SHIFT | PERF_TXN_ELISION, 20);
}

static NOINLINE void guest(void)
{
	personality(PF_VCPU);
	fault(PRESENT, 30);
	personality(0);
}

int main(void)
{
	conflict();
	explicit();
	unflagged();
	guest();
	return EXIT_SUCCESS;
}
