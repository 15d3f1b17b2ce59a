/*
 * usage: typist TEXT [KEYS...|--to-the-end] -- COMMAND...
 * Runs the command on a terminal, and prints the milliseconds until it has shown TEXT. Then, for
 * each of KEYS, those until the first answer, and until the last before the screen is quiet. The
 * command is then killed, unless it may run to its end. Fails if the text or an answer never came.
 */
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

/* Longer than a browser that is at work leaves its progress unchanged. */
#define QUIET_MILLISECONDS 500
#define OVERLAP 256

static double milliseconds_since(u64 start)
{
	return (double)(clock__now() - start) / MILLISECOND;
}

static bool await_text(int terminal, const char *text)
{
	char seen[OVERLAP + 4096] = { 0 };
	ssize_t count;

	while ((count = read(terminal, seen + OVERLAP, sizeof(seen) - OVERLAP)) > 0) {
		if (memmem(seen, OVERLAP + count, text, strlen(text)))
			return true;
		memmove(seen, seen + count, OVERLAP);
	}
	return false;
}

/* Returns false if nothing came. */
static bool await_quiet(int terminal, u64 start, double *first, double *last)
{
	char ignored[4096];

	*first = *last = -1;
	while (poll(&(struct pollfd){ terminal, POLLIN }, 1, QUIET_MILLISECONDS) > 0 &&
	       read(terminal, ignored, sizeof(ignored)) > 0) {
		*last = milliseconds_since(start);
		*first = *first < 0 ? *last : *first;
	}
	return *first >= 0;
}

int main(int argc, char **argv)
{
	int end = 2, terminal;
	double first, last;

	while (end < argc && strcmp(argv[end], "--"))
		end++;
	if (end + 1 >= argc)
		return 2;

	u64 start = clock__now();
	pid_t child = forkpty(&terminal, NULL, NULL, &(struct winsize){ 40, 120 });
	if (!child) {
		setenv("TERM", "xterm-256color", true);
		execvp(argv[end + 1], argv + end + 1);
		_exit(127);
	}
	if (child < 0)
		return 1;

	bool answers = await_text(terminal, argv[1]);
	if (answers)
		printf("%.1f\n", milliseconds_since(start));
	if (!strcmp(argv[2], "--to-the-end")) {
		await_text(terminal, "no program shows this");
		return waitpid(child, NULL, 0) != child || !answers;
	}
	await_quiet(terminal, start, &first, &last);
	for (int i = 2; answers && i < end; i++) {
		start = clock__now();
		answers = write(terminal, argv[i], strlen(argv[i])) > 0 &&
			  await_quiet(terminal, start, &first, &last);
		printf("%.1f %.1f\n", first, last);
	}
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	return !answers;
}
