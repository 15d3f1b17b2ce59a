/*
 * usage: waits STEP...
 *
 *	nap=MS		sleep
 *	spin=MS		use so much CPU time
 *	rival=MS	do the same in a new thread
 *	forever=1	block for good in a new thread; or with 0, in this one
 *	rally=N		pass a byte to a new thread by a pipe, and back by a socket, so often
 *	ready=1		print a line
 *
 * At the end it prints how many microseconds have passed.
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "spin.h"

static int there[2], back[2];

static NOINLINE void nap(long milliseconds)
{
	usleep(milliseconds * 1000);
}

static NOINLINE void *spin(void *milliseconds)
{
	SPIN(*(long *)milliseconds);
	return NULL;
}

static NOINLINE void *forever(void *unused)
{
	pause();
	return unused;
}

static NOINLINE void *answer(void *unused)
{
	char byte;

	while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
		continue;
	return unused;
}

static void in_thread(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, function, argument))
		abort();
}

static NOINLINE void rally(long count)
{
	char byte = 0;

	if (pipe(there) || socketpair(AF_UNIX, SOCK_STREAM, 0, back))
		abort();
	in_thread(answer, NULL);
	while (count-- && write(there[1], &byte, 1) == 1 && read(back[0], &byte, 1) == 1)
		continue;
}

static long microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
	static long rival_time;
	long start = microseconds();

	for (int i = 1; i < argc; i++) {
		char *value = argv[i], *step = strsep(&value, "=");
		long amount = strtol(value ?: "", NULL, 10);

		if (!strcmp(step, "nap")) {
			nap(amount);
		} else if (!strcmp(step, "spin")) {
			spin(&amount);
		} else if (!strcmp(step, "rival")) {
			rival_time = amount;
			in_thread(spin, &rival_time);
		} else if (!strcmp(step, "forever") && amount) {
			in_thread(forever, NULL);
		} else if (!strcmp(step, "forever")) {
			forever(NULL);
		} else if (!strcmp(step, "rally")) {
			rally(amount);
		} else if (strcmp(step, "ready") != 0 || puts("ready") < 0 || fflush(stdout)) {
			return EXIT_FAILURE;
		}
	}
	printf("%ld\n", microseconds() - start);
	return EXIT_SUCCESS;
}
