/*
 * usage: storm forks|execs|threads|plugins
 *
 * Does that as fast as it can until SIGTERM, and prints how many times. Each task works out a sum
 * whose answer is known; a wrong one, or a system call that is disturbed, ends the storm.
 */
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../programs/spin.h"

#define THREADS 2000
#define STACK_SIZE 65536
#define TERMS 100000L

static volatile sig_atomic_t ending;
static pthread_barrier_t all_alive;

static NOINLINE void check_sum(void)
{
	volatile long sum = 0;

	for (long i = 1; i <= TERMS; i++)
		sum += i * i;
	if (sum != TERMS * (TERMS + 1) * (2 * TERMS + 1) / 6)
		errx(EXIT_FAILURE, "a sum is wrong");
}

static long run_child(const char *program)
{
	pid_t child = fork();
	int status;

	if (!child && program) {
		execl(program, program, "child", NULL);
		_exit(EXIT_FAILURE);
	}
	if (!child) {
		check_sum();
		_exit(EXIT_SUCCESS);
	}
	if (child < 0 || waitpid(child, &status, 0) != child || status)
		errx(EXIT_FAILURE, "a child has failed");
	return 1;
}

static NOINLINE void *member(void *argument)
{
	pthread_barrier_wait(&all_alive);
	check_sum();
	return argument;
}

static long run_threads(void)
{
	static pthread_t threads[THREADS];
	pthread_attr_t attributes;
	void *result;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	pthread_barrier_init(&all_alive, NULL, THREADS);
	for (int i = 0; i < THREADS; i++) {
		if (pthread_create(&threads[i], &attributes, member, &threads[i]))
			errx(EXIT_FAILURE, "cannot start a thread");
	}
	for (int i = 0; i < THREADS; i++) {
		if (pthread_join(threads[i], &result) || result != &threads[i])
			errx(EXIT_FAILURE, "a thread has failed");
	}
	pthread_barrier_destroy(&all_alive);
	return THREADS;
}

/* They take turns at one address, so a sample that is given to the wrong one shows. */
#define CALLER(name)                                                                         \
	static NOINLINE long call_##name(void)                                               \
	{                                                                                    \
		void *library = dlopen("./" #name ".so", RTLD_NOW);                          \
		void (*work)(long (*)(void), long) = library ? dlsym(library, #name) : NULL; \
                                                                                             \
		if (!work)                                                                   \
			errx(EXIT_FAILURE, "%s", dlerror());                                 \
		work(cpu_microseconds, 1);                                                   \
		dlclose(library);                                                            \
		check_sum();                                                                 \
		return 1;                                                                    \
	}

CALLER(red)
CALLER(blue)

static void on_signal(int number)
{
	ending = number;
}

int main(int argc, char **argv)
{
	const char *kind = argc > 1 ? argv[1] : "child";
	long count = 0;

	check_sum();
	if (!strcmp(kind, "child"))
		return EXIT_SUCCESS;
	signal(SIGTERM, on_signal);
	while (!ending) {
		if (!strcmp(kind, "threads"))
			count += run_threads();
		else if (!strcmp(kind, "plugins"))
			count += call_red() + call_blue();
		else
			count += run_child(strcmp(kind, "execs") ? NULL : argv[0]);
	}
	printf("%ld %s\n", count, kind);
	return EXIT_SUCCESS;
}
