/*
 * usage: rally SWITCHES
 *
 * Two processes on one CPU pass a byte to and fro, and work in between so that a bare run switches
 * about 100,000 times a second.
 */
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WORK_NANOSECONDS 8000
#define DEPTH 10

static long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* NOLINTNEXTLINE(misc-no-recursion): it makes the stack as deep as a real one. */
static __attribute__((noinline)) void play(int depth, int from, int to, long turns)
{
	char byte;

	if (depth) {
		play(depth - 1, from, to, turns);
		__asm__ volatile("");
		return;
	}
	while (turns-- && read(from, &byte, 1) == 1) {
		for (long end = now() + WORK_NANOSECONDS; now() < end;)
			continue;
		if (write(to, &byte, 1) != 1)
			abort();
	}
}

int main(int argc, char **argv)
{
	int there[2], back[2];
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	if (argc != 2 || sched_setaffinity(0, sizeof(one), &one) || pipe(there) || pipe(back) ||
	    write(back[1], "", 1) != 1)
		return EXIT_FAILURE;

	long turns = strtol(argv[1], NULL, 10) / 2;
	if (fork())
		play(DEPTH, back[0], there[1], turns);
	else
		play(DEPTH, there[0], back[1], turns);
	wait(NULL);
	return EXIT_SUCCESS;
}
