/*
 * A file that we write, without risk to the one that is there. Bytes go to a new file beside it,
 * which takes the name only when it is published. A device or a pipe is written directly, and "-"
 * is standard output. base/destination.h says which links are followed.
 */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "base/destination.h"
#include "base/error.h"

/* Until then NAME is .NAME and this, which no glob of NAME* or * takes. */
#define OUTPUT_UNFINISHED ".XXXXXX"

struct output {
	FILE *stream;
	char *path, *buffer;
	struct destination to;
	/* The name in that folder that has the bytes until they are published. */
	char *temporary;
	/* A file that is replaced becomes PATH.old. */
	bool keep_old;
};

/* `mode` is narrowed by the umask, and by the mode of a file that is replaced. */
__must_check struct error *output__open(struct output *output, const char *path, mode_t mode,
					bool keep_old);
/* Fails unless all that was written has arrived. */
__must_check struct error *output__flush(struct output *output);
/* The same, and on the disk. */
__must_check struct error *output__sync(struct output *output);
/* Flushes, and gives the file its name. May be called again. */
__must_check struct error *output__publish(struct output *output);
/* Removes a file that was never published. Accepts an output that is all zeroes. */
void output__close(struct output *output);

/* Like openat, for a file that must be new. Under sudo it is the caller's, as all output is. */
int output__create(int folder, const char *name, mode_t mode);
