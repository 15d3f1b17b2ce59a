/* Telling one file from another, and one state of a file from the next. */
#pragma once

#include <sys/stat.h>

#include "base/base.h"

struct file_id {
	u64 device, inode;
	/* Tells apart the files that have had one inode number; zero if it is not known. */
	u64 generation;
};

static inline bool file_status__same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether the file was not written between two looks at it. */
bool file_status__same_contents(const struct stat *before, const struct stat *after);

/* Whether an open file, in that state, is the one that the kernel called `id`. */
bool file__has_id(int fd, const struct stat *status, struct file_id id);
/* A number that stands for a file in that state. */
u64 file_status__stamp(const struct stat *status);
