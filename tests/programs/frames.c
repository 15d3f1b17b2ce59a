/* usage: frames KIND MILLISECONDS: spends that long under one kind of frame. */
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "spin.h"

/* After a call, keeps it from being a tail call. Also makes the compiler keep a variable. */
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")
#define OFTEN() FOR_CPU_TIME(cpu_microseconds, duration) for (int i_ = 0; i_ < 2000; i_++)

static long duration;

NOINLINE void work(void)
{
	SPIN(duration);
}

/* Nothing but a prologue and an epilogue. */
NOINLINE void inner(void)
{
#ifdef __x86_64__
	__asm__ volatile("" : : : "rbx", "r12", "r13", "r14", "r15");
#elif defined(__aarch64__)
	__asm__ volatile("" : : : "x19", "x20", "x21", "x22", "x30");
#else
	__asm__ volatile("" : : : "ebx", "esi", "edi");
#endif
}

NOINLINE void outer(void)
{
	char room[200];

	inner();
	KEEP(room);
}

NOINLINE void in_calls(void)
{
	OFTEN() outer();
}

NOINLINE void in_kernel(void)
{
	OFTEN() KEEP(getppid());
}

NOINLINE void in_vdso(void)
{
	struct timespec now;

	OFTEN() clock_gettime(CLOCK_MONOTONIC, &now);
}

NOINLINE void in_plt(void)
{
	OFTEN() KEEP(pthread_getconcurrency());
}

/* On a busy machine, a signal may come before the function that it is meant for has begun. */
static volatile sig_atomic_t waiting;

NOINLINE void handler(int number)
{
	if (waiting == number)
		work();
	waiting = 0;
}

NOINLINE void interrupted(void)
{
	for (waiting = SIGALRM; waiting;)
		continue;
}

NOINLINE void in_signal(void)
{
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK },
		  NULL);
	ualarm(1000, 10000);
	interrupted();
	ualarm(0, 0);
	KEEP(0);
}

NOINLINE void in_altstack(void)
{
	static char stack[256 * 1024];

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	in_signal();
	KEEP(0);
}

NOINLINE void in_alloca(void)
{
	char *room = alloca(duration * 50);

	work();
	KEEP(room);
}

NOINLINE void in_realigned(void)
{
	char aligned[64] __attribute__((aligned(256))), *room = alloca(duration);

	work();
	KEEP(aligned);
	KEEP(room);
}

// NOLINTBEGIN(misc-no-recursion)
NOINLINE void huge(int left)
{
	char room[64 * 1024];

	left ? huge(left - 1) : work();
	KEEP(room);
}

NOINLINE void deep(int left)
{
	left ? deep(left - 1) : work();
	KEEP(0);
}
// NOLINTEND(misc-no-recursion)

NOINLINE void in_huge(void)
{
	huge(39);
	KEEP(0);
}

NOINLINE void in_deep(void)
{
	deep(999);
	KEEP(0);
}

NOINLINE _Noreturn void last(void)
{
	work();
	exit(0);
}

/* Its return address is the first byte of whatever follows it. */
NOINLINE void in_noreturn(void)
{
	last();
}

NOINLINE __attribute__((cold)) void unlikely(void)
{
	work();
	KEEP(0);
}

NOINLINE void in_cold(void)
{
	char room[100];

	if (duration) {
		unlikely();
		unlikely();
	}
	KEEP(room);
}

NOINLINE int compare(const void *left, const void *right)
{
	work();
	return left < right;
}

NOINLINE void in_callback(void)
{
	int pair[2] = { 0 };

	qsort(pair, 2, sizeof(*pair), compare);
}

NOINLINE void *thread_main(void *result)
{
	work();
	return result;
}

NOINLINE void in_thread(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, thread_main, NULL);
	pthread_join(thread, NULL);
}

NOINLINE void coroutine(void)
{
	work();
	KEEP(0);
}

NOINLINE void in_coroutine(void)
{
#ifdef __GLIBC__
	static char stack[64 * 1024];
	ucontext_t back, there;

	getcontext(&there);
	there.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	there.uc_link = &back;
	makecontext(&there, coroutine, 0);
	swapcontext(&back, &there);
#endif
}

NOINLINE void *brief(void *result)
{
	return result;
}

NOINLINE void in_clone(void)
{
	pthread_t thread;

	FOR_CPU_TIME(cpu_microseconds, duration)
	{
		pthread_create(&thread, NULL, brief, NULL);
		pthread_join(thread, NULL);
	}
}

NOINLINE void in_vfork(void)
{
	FOR_CPU_TIME(cpu_microseconds, duration)
	{
		if (!vfork())
			_exit(0);
		wait(NULL);
	}
}

int main(int argc, char **argv)
{
#define KIND(name)               \
	{                        \
#name, in_##name \
	}
	static const struct {
		const char *name;
		void (*run)(void);
	} kinds[] = { KIND(calls),    KIND(kernel),   KIND(vdso),      KIND(plt),    KIND(signal),
		      KIND(altstack), KIND(alloca),   KIND(realigned), KIND(huge),   KIND(deep),
		      KIND(noreturn), KIND(cold),     KIND(callback),  KIND(thread), KIND(clone),
		      KIND(vfork),    KIND(coroutine) };

	duration = argc > 2 ? atol(argv[2]) : 0;
	for (size_t i = 0; argc > 2 && i < sizeof(kinds) / sizeof(*kinds); i++) {
		if (!strcmp(argv[1], kinds[i].name)) {
			kinds[i].run();
			return 0;
		}
	}
	return 2;
}
