/* usage: crowd THREADS. Starts so many, prints a line, and when its input ends has each spin for a
 * moment. */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "spin.h"

#define STACK_SIZE 65536

static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;

static NOINLINE void *member(void *unused)
{
	pthread_rwlock_rdlock(&gate);
	ROUND();
	return unused;
}

int main(int argc, char **argv)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	pthread_attr_setguardsize(&attributes, 0);
	pthread_rwlock_wrlock(&gate);
	for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left; left--) {
		if (pthread_create(&thread, &attributes, member, NULL))
			errx(1, "%ld threads were left to start", left);
	}
	puts("ready");
	fflush(stdout);
	while (getchar() != EOF)
		continue;
	pthread_rwlock_unlock(&gate);
	pthread_exit(NULL);
}
