/* Opening the very file that a process has mapped, in whatever container that runs. */
#pragma once

#include <sys/stat.h>

#include "symbols/change.h"

struct mapped_file {
	/* Or else -1, and `problem` says why. */
	int fd;
	struct stat status;
	const char *problem;
	/* The root of its process, if that is not ours; or -1. */
	int jail;
	/* Its process is gone, or hidden, so there is no telling what its path starts from. */
	bool orphaned;
};

/* `path` is that of the CHANGE_MAP, without what the kernel has added to it. */
struct mapped_file mapped_file__open(const struct change *map, const char *path);
/* Looks for an orphan under one more folder. */
void mapped_file__try_root(struct mapped_file *file, const struct change *map, const char *path,
			   int folder);
void mapped_file__close(struct mapped_file *file);
