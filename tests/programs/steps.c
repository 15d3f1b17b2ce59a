/*
 * usage: steps STEP...
 *
 *	alpha=MS beta=MS gamma=MS	spin in the function spin_alpha, and so on
 *	kernel=MS vdso=MS		read /dev/zero, or the clock
 *	faults=N			touch N new pages
 *	name=NAME			rename the thread
 *	tell=FILE await=FILE		write our thread id to a file; wait until there is one
 *	thread ... end, fork ... end	take those steps in a new task
 *	fork=PID ... end		the same, in a process with that pid
 *	wait				for the tasks started so far; the last step implies it
 *	leave				end this thread, and let the others go on
 *	exec PROGRAM ARGUMENT...
 */
#include <err.h>
#include <fcntl.h>
#include <linux/sched.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "spin.h"

#define MAX_THREADS 8
#define PAGE 4096
#define PATIENCE_MS 60000

#define SPINNER(name)                                \
	static NOINLINE void name(long milliseconds) \
	{                                            \
		SPIN(milliseconds);                  \
	}

SPINNER(spin_alpha)
SPINNER(spin_beta)
SPINNER(spin_gamma)

static NOINLINE void read_zeroes(long milliseconds)
{
	static char buffer[1 << 20];
	int fd = open("/dev/zero", O_RDONLY);

	FOR_CPU_TIME(cpu_microseconds, milliseconds)
	{
		if (read(fd, buffer, sizeof(buffer)) < 0)
			err(EXIT_FAILURE, "/dev/zero");
	}
	close(fd);
}

/* The coarse clock needs no system call, whatever the clock source. */
static NOINLINE void read_clock(long milliseconds)
{
	struct timespec now;

	FOR_CPU_TIME(cpu_microseconds, milliseconds)
	{
		for (int i = 0; i < 10000; i++)
			clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	}
}

static NOINLINE void touch_pages(long count)
{
	char *pages = mmap(NULL, count * PAGE, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(pages, count * PAGE, MADV_NOHUGEPAGE);
	for (long i = 0; i < count; i++)
		pages[i * PAGE] = 1;
	munmap(pages, count * PAGE);
}

/* The file never exists without its contents. */
static void tell(const char *path)
{
	char draft[] = "draft.XXXXXX";
	int fd = mkstemp(draft);

	if (fd < 0 || dprintf(fd, "%d\n", gettid()) < 0 || close(fd) || rename(draft, path))
		err(EXIT_FAILURE, "%s", path);
}

static void await(const char *path)
{
	for (int waited = 0; access(path, F_OK); waited += 5) {
		if (waited > PATIENCE_MS)
			errx(EXIT_FAILURE, "%s never came", path);
		usleep(5000);
	}
}

static pid_t fork_as(pid_t pid)
{
	struct clone_args arguments = { .exit_signal = SIGCHLD,
					.set_tid = (uintptr_t)&pid,
					.set_tid_size = 1 };
	pid_t child = pid ? syscall(SYS_clone3, &arguments, sizeof(arguments)) : fork();

	if (child < 0)
		err(EXIT_FAILURE, "fork");
	return child;
}

static bool is(const char *step, const char *verb)
{
	return strcspn(step, "=") == strlen(verb) && !strncmp(step, verb, strlen(verb));
}

static char **block_end(char **step)
{
	for (int depth = 1; depth && step[1];) {
		step++;
		depth += is(*step, "thread") + is(*step, "fork") - is(*step, "end");
	}
	return step;
}

static void wait_for_tasks(const pthread_t *threads, int *count)
{
	int status;

	while (*count)
		pthread_join(threads[--*count], NULL);
	while (waitpid(-1, &status, __WNOTHREAD) > 0) {
		if (status)
			errx(EXIT_FAILURE, "a child failed");
	}
}

static NOINLINE void *run(void *steps) // NOLINT(misc-no-recursion)
{
	pthread_t threads[MAX_THREADS];
	int count = 0;

	for (char **step = steps; *step && !is(*step, "end"); step++) {
		const char *text = strchr(*step, '=') ? strchr(*step, '=') + 1 : "";
		long number = strtol(text, NULL, 10);

		if (is(*step, "alpha")) {
			spin_alpha(number);
		} else if (is(*step, "beta")) {
			spin_beta(number);
		} else if (is(*step, "gamma")) {
			spin_gamma(number);
		} else if (is(*step, "kernel")) {
			read_zeroes(number);
		} else if (is(*step, "vdso")) {
			read_clock(number);
		} else if (is(*step, "faults")) {
			touch_pages(number);
		} else if (is(*step, "name")) {
			prctl(PR_SET_NAME, text);
		} else if (is(*step, "tell")) {
			tell(text);
		} else if (is(*step, "await")) {
			await(text);
		} else if (is(*step, "wait")) {
			wait_for_tasks(threads, &count);
		} else if (is(*step, "leave")) {
			syscall(SYS_exit, 0);
		} else if (is(*step, "thread") && count < MAX_THREADS) {
			pthread_create(&threads[count++], NULL, run, step + 1);
			step = block_end(step);
		} else if (is(*step, "fork")) {
			if (!fork_as(number))
				_exit(run(step + 1) != NULL);
			step = block_end(step);
		} else if (is(*step, "exec") && step[1]) {
			execv(step[1], step + 1);
			err(EXIT_FAILURE, "%s", step[1]);
		} else {
			errx(EXIT_FAILURE, "cannot take the step %s", *step);
		}
	}
	wait_for_tasks(threads, &count);
	return NULL;
}

int main(int argc, char **argv)
{
	return argc < 2 || run(argv + 1);
}
