/* A source file that a binary's debug information names. Its path and its bytes are a stranger's.
 */
#pragma once

#include <sys/stat.h>

#include "base/user.h"
#include "base/vec.h"

/* Where the sources are now, if not where they were compiled. All zeroes is there. */
struct source_places {
	/* Takes the place of the first `strip` folders of a path; or NULL. */
	const char *prefix;
	u32 strip;
};

struct source_file {
	/* As the compiler had it. Not its own. */
	const char *path;
	/* Why it has no lines; or NULL. */
	const char *problem;
	/* It was written after the binary, so its lines may no longer be the ones meant. */
	bool newer;
	char *bytes;
	VEC(const char *) lines;
};

/*
 * `root` stands for /, and is tried first. `binary` is the state of the file that names this one,
 * and `author` the user who could have made it do so.
 */
void source_file__read(struct source_file *file, struct source_places places, const char *root,
		       struct user author, const struct stat *binary);
void source_file__free(struct source_file *file);

/* The line with that number, from one, with spaces for its tabs, for the caller to free; or NULL.
 */
char *source_file__line(const struct source_file *file, u32 number);
