/* The program that we run. It is forked first, before we hold anything that it could inherit. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* All zeroes is no command. */
struct command {
	char *const *arguments;
	pid_t pid;
	/* Until it is released. */
	int channel;
	bool released, exited;
	/* As a shell would report it. */
	int status;
};

/* The child waits, and exits by itself if we do. */
__must_check struct error *command__fork(struct command *command, char *const *arguments,
					 bool to_stderr);
/* Lets it exec, and waits until it has. */
__must_check struct error *command__release(struct command *command);

/* Whether it has exited, or does within `patience` nanoseconds. */
bool command__wait(struct command *command, u64 patience);
/*
 * Ends a command that is still running, with SIGTERM and no more: it may have data to save. One
 * that we end has status zero. `interrupted`: it has had a Ctrl-C, and gets time to act on that.
 */
void command__end(struct command *command, bool interrupted);
