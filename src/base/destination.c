#include "base/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/file_version.h"
#include "base/user.h"

#define MAX_LINKS 40
#define HANDLE (O_PATH | O_CLOEXEC)

struct path_walk {
	struct destination *to;
	/* What is still to be walked, and the memory that it is in. */
	const char *rest;
	char *path;
	int links;
	/* Others can put things in this folder, or in one on the way to it. */
	bool shared;
	/* Root has followed a link of the user who called sudo. */
	bool led;
};

static void path_walk__free(struct path_walk *walk)
{
	free(walk->path);
}

static bool is_shared(const struct stat *folder)
{
	return folder->st_mode & (S_ISVTX | S_IWGRP | S_IWOTH);
}

/* Takes over `folder`. */
static bool path_walk__enter(struct path_walk *walk, int folder)
{
	struct stat status;

	fd__close(&walk->to->folder);
	walk->to->folder = folder;
	if (folder < 0 || fstat(folder, &status))
		return false;
	walk->shared |= is_shared(&status);
	return true;
}

/* The way to the current folder counts too. */
static bool path_walk__start_here(struct path_walk *walk)
{
	CLEANUP(fd__close) int folder = open("..", HANDLE);
	struct stat status, below = { 0 };

	while (folder >= 0 && !fstat(folder, &status) && !file_status__same_file(&status, &below)) {
		int above = openat(folder, "..", HANDLE);

		walk->shared |= is_shared(&status);
		close(folder);
		folder = above;
		below = status;
	}
	return path_walk__enter(walk, open(".", HANDLE));
}

/* Puts `path` before the rest. */
static bool path_walk__turn(struct path_walk *walk, const char *path)
{
	char *old = walk->path;

	walk->rest = walk->path = alloc__format("%s%s", path, walk->rest);
	free(old);
	if (*path != '/')
		return true;
	walk->shared = false;
	return path_walk__enter(walk, open("/", HANDLE));
}

static bool path_walk__follow(struct path_walk *walk, int link, const struct stat *status)
{
	char target[PATH_MAX + 1] = "";

	errno = ELOOP;
	walk->led |= status->st_uid && user__called_sudo() && user__is_trusted(status->st_uid);
	return walk->links++ < MAX_LINKS && readlinkat(link, "", target, PATH_MAX) > 0 &&
	       path_walk__turn(walk, target);
}

/* With a hard link, a stranger can put root's own link anywhere. */
static bool path_walk__trusts(const struct path_walk *walk, const struct stat *status)
{
	return user__is_trusted(status->st_uid) && (status->st_nlink == 1 || !walk->shared);
}

/* `status` is of what has the last name, or NULL. */
static bool path_walk__end(const struct path_walk *walk, const struct stat *status)
{
	struct destination *to = walk->to;
	struct stat folder;

	/* A stranger's FIFO would keep us waiting, and then hand them the profile. */
	if (status && !S_ISREG(status->st_mode) && !S_ISLNK(status->st_mode) &&
	    (!S_ISFIFO(status->st_mode) || !walk->shared || path_walk__trusts(walk, status)))
		to->kind = DESTINATION_SPECIAL;
	if (!walk->led)
		return true;

	bool allowed = (!status || user__may(user__caller(), status, W_OK)) &&
		       (to->kind == DESTINATION_SPECIAL ||
			(!fstat(to->folder, &folder) && user__may(user__caller(), &folder, W_OK)));
	errno = ELOOP;
	return allowed;
}

/* Those are the kernel's, and their text is no path. */
static bool is_link_of_proc(int link)
{
	struct statfs system;

	return !fstatfs(link, &system) && system.f_type == PROC_SUPER_MAGIC;
}

static bool path_walk__end_at_descriptor(const struct path_walk *walk)
{
	struct stat status;

	if (fstatat(walk->to->folder, walk->to->name, &status, 0))
		return false;
	walk->to->kind = DESTINATION_DESCRIPTOR;

	bool allowed = !walk->led || user__may(user__caller(), &status, W_OK);
	errno = ELOOP;
	return allowed;
}

/* Takes one name. Sets `done` at the last. */
static bool path_walk__step(struct path_walk *walk, bool *done)
{
	struct destination *to = walk->to;
	const char *start = walk->rest + strspn(walk->rest, "/");
	struct stat status;

	walk->rest = strchrnul(start, '/');
	free(to->name);
	to->name = *start ? alloc__prefix(start, walk->rest - start) : alloc__string(".");
	*done = !*walk->rest;

	CLEANUP(fd__close) int entry = openat(to->folder, to->name, HANDLE | O_NOFOLLOW);
	if (entry < 0 || fstat(entry, &status))
		return *done && errno == ENOENT && path_walk__end(walk, NULL);
	if (S_ISLNK(status.st_mode) && is_link_of_proc(entry))
		return *done ? path_walk__end_at_descriptor(walk)
			     : path_walk__enter(walk, openat(to->folder, to->name, HANDLE));
	if (S_ISLNK(status.st_mode) &&
	    (path_walk__trusts(walk, &status) || (!*done && !walk->shared))) {
		*done = false;
		return path_walk__follow(walk, entry, &status);
	}
	if (*done)
		return path_walk__end(walk, &status);
	errno = ELOOP;
	/* O_DIRECTORY mounts what an automounter has there. */
	return !S_ISLNK(status.st_mode) &&
	       path_walk__enter(walk,
				openat(to->folder, to->name, HANDLE | O_NOFOLLOW | O_DIRECTORY));
}

bool destination__find(struct destination *to, const char *path)
{
	CLEANUP(path_walk__free) struct path_walk walk = { to, "" };

	*to = (struct destination){ alloc__string(""), -1 };

	bool found = (*path == '/' || path_walk__start_here(&walk)) && path_walk__turn(&walk, path);
	for (bool done = false; found && !done;)
		found = path_walk__step(&walk, &done);
	return found;
}

void destination__free(struct destination *to)
{
	if (to->name)
		fd__close(&to->folder);
	free(TAKE(to->name));
}
