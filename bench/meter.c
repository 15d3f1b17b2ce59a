/*
 * usage: meter [-t SECONDS] [-m MEGABYTES] FILE COMMAND...
 *
 * Runs the command, and writes to FILE its elapsed seconds, the CPU seconds of it and all its
 * descendants, and the peak resident megabytes of the largest. A command that passes a limit is
 * killed with its process group, and the status is 124, as timeout's is. Unlike time(1), this
 * counts in microseconds, and also counts what a killed command leaves behind, such as perf's
 * addr2line.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

#define STOPPED 124
#define FAILED 125
#define MEGABYTE 1e6

struct limits {
	double seconds, megabytes; /* 0: none. */
};

static double seconds_since(u64 start)
{
	return (double)(clock__now() - start) / SECOND;
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double resident_megabytes(pid_t pid)
{
	char path[64];
	double pages = 0;

	snprintf(path, sizeof(path), "/proc/%d/statm", pid);
	FILE *file = fopen(path, "re");
	if (!file)
		return 0;
	if (fscanf(file, "%*f %lf", &pages) != 1)
		pages = 0;
	fclose(file);
	return pages * getpagesize() / MEGABYTE;
}

/* Returns the status, as a shell gives it. The signals are blocked. */
static int await(pid_t child, u64 start, struct limits limits, const sigset_t *signals)
{
	const struct timespec tick = { .tv_nsec = 50 * MILLISECOND };
	int status;

	while (waitpid(child, &status, WNOHANG) != child) {
		if ((limits.seconds && seconds_since(start) > limits.seconds) ||
		    (limits.megabytes && resident_megabytes(child) > limits.megabytes))
			return STOPPED;

		int signal = sigtimedwait(signals, NULL, &tick);
		if (signal == SIGINT || signal == SIGTERM)
			kill(child, signal);
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool write_costs(const char *path, double elapsed)
{
	FILE *file = fopen(path, "we");
	struct rusage usage;

	if (!file || getrusage(RUSAGE_CHILDREN, &usage))
		return false;
	fprintf(file, "%f %f %f\n", elapsed,
		seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
		(double)usage.ru_maxrss * 1024 / MEGABYTE);
	return !fclose(file);
}

int main(int argc, char **argv)
{
	struct limits limits = { 0 };
	sigset_t signals, before;

	for (int option; (option = getopt(argc, argv, "+t:m:")) != -1;) {
		if (option == '?')
			return FAILED;
		*(option == 't' ? &limits.seconds : &limits.megabytes) = strtod(optarg, NULL);
	}
	if (optind + 2 > argc || prctl(PR_SET_CHILD_SUBREAPER, 1))
		return FAILED;
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, &before);

	/* Only then, since a group of its own cannot use the terminal. */
	bool has_group = limits.seconds || limits.megabytes;
	u64 start = clock__now();
	pid_t child = fork();
	if (!child) {
		if (has_group)
			setpgid(0, 0);
		sigprocmask(SIG_SETMASK, &before, NULL);
		execvp(argv[optind + 1], argv + optind + 1);
		perror(argv[optind + 1]);
		_exit(FAILED);
	}
	if (child < 0)
		return FAILED;

	int status = await(child, start, limits, &signals);
	double elapsed = seconds_since(start);
	if (has_group)
		kill(-child, SIGKILL);
	while (wait(NULL) > 0)
		continue;
	return write_costs(argv[optind], elapsed) ? status : FAILED;
}
