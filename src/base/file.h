/* Descriptors and whole files. Functions that return bool or -1 leave the cause in errno. */
#pragma once

#include <dirent.h>
#include <stdio.h>

#include "base/vec.h"

DEFINE_OWNED(FILE, fclose)
DEFINE_OWNED(DIR, closedir)

/* Closes `*fd` unless it is negative, and keeps errno. Fit for CLEANUP. */
void fd__close(int *fd);

/*
 * Opens a regular file to read it. Anything else, such as a FIFO or a device, is refused without
 * being opened: paths come from the programs that we profile.
 */
int file__open_regular(const char *format, ...) __printf(1, 2);

/* Why that, or a function like it, has just failed. */
const char *file__problem(void);

/*
 * A root is a folder that stands for /, or "" for / itself. That of a container is a jail: no path
 * or link leads out of it. This gives the jail of an open folder, for the caller to free.
 */
char *root__of_folder(int fd);
bool root__is_jail(const char *root);
/* Like file__open_regular, under a root. */
int file__open_under(const char *root, const char *format, ...) __printf(2, 3);

/* A handle for a folder under a root, fit for file__open_in. */
int folder__open_under(const char *root, const char *path);
/* Like file__open_regular, for a name in a folder. A link is refused too. */
int file__open_in(int folder, const char *name);

/* Appends the rest of `fd` to `bytes`, with a NUL after the end. It fails past 256 MiB. */
bool file__read_all(int fd, byte_vec *bytes);
/* The contents of a file and a NUL, for the caller to free; or NULL. `size` may be NULL. */
char *file__read(size_t *size, const char *format, ...) __printf(2, 3);
/* The number in a file of /proc or /sys, or `otherwise`. */
long file__read_number(const char *path, long otherwise);

/* `name` as seen from the directory of `path`, for the caller to free. */
char *path__beside(const char *path, const char *name);
/* Where an open file is, as seen from its own root, for the caller to free; or NULL. */
char *fd__path(int fd);
