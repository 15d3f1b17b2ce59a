#include "base/user.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <sys/fsuid.h>
#include <unistd.h>

#include "base/file.h"
#include "base/file_version.h"
#include "base/parse.h"
#include "base/privileges.h"

#define GROUP_SHIFT 3
#define OWNER_SHIFT 6

static bool id_from_sudo(const char *name, u64 *id)
{
	int cause = errno;
	OWNED(error__free)
	struct error *error = parse__integer(getenv(name) ?: "", 0, UINT32_MAX - 1, id);

	errno = cause;

	return !error;
}

struct user user__caller(void)
{
	u64 uid, gid;

	if (getuid() || !id_from_sudo("SUDO_UID", &uid))
		return (struct user){ getuid(), getgid() };
	return (struct user){ uid, id_from_sudo("SUDO_GID", &gid) ? gid : USER_STRANGER.gid };
}

bool user__called_sudo(void)
{
	return user__caller().uid != getuid();
}

bool user__is_trusted(uid_t uid)
{
	return !uid || uid == user__caller().uid;
}

struct account {
	struct passwd entry;
	char texts[16 * KIB];
};

static bool account__find(struct account *account, uid_t uid)
{
	struct passwd *found = NULL;

	getpwuid_r(uid, &account->entry, account->texts, sizeof(account->texts), &found);
	return found;
}

char *user__home(struct user user)
{
	struct account account;

	return account__find(&account, user.uid) ? alloc__string(account.entry.pw_dir) : NULL;
}

static bool user__is_in(struct user user, gid_t group)
{
	struct account account;
	int count = NGROUPS_MAX;

	if (user.gid == group || !account__find(&account, user.uid))
		return user.gid == group;

	OWNED(free) gid_t *groups = alloc__zeroed(count, sizeof(*groups));
	for (int i = getgrouplist(account.entry.pw_name, account.entry.pw_gid, groups, &count);
	     i > 0; i--) {
		if (groups[i - 1] == group)
			return true;
	}
	return false;
}

bool user__may(struct user user, const struct stat *status, int access)
{
	int denied = ~status->st_mode;
	bool group = !(denied >> GROUP_SHIFT & access), others = !(denied & access);

	if (!user.uid || user.uid == status->st_uid)
		return !user.uid || !(denied >> OWNER_SHIFT & access);
	return group != others && user__is_in(user, status->st_gid) ? group : others;
}

/* The folder that has that file at `path`; or -1. */
static int folder_holding(const struct stat *file, const char *root, const char *path)
{
	OWNED(free) char *name = path__beside(path, ".");
	int folder = folder__open_under(root, name);
	struct stat there;

	if (folder >= 0 && (fstatat(folder, basename(path), &there, AT_SYMLINK_NOFOLLOW) ||
			    !file_status__same_file(file, &there)))
		fd__close(&folder);
	return folder;
}

/* Upwards from where the file really is, so that no link or rename can hide a closed folder. */
static bool user__may_reach(struct user user, const struct stat *file, const char *root,
			    const char *path)
{
	CLEANUP(fd__close) int folder = folder_holding(file, root, path);
	struct stat below = *file, status;

	if (folder < 0)
		folder = folder_holding(file, "", path);
	while (folder >= 0 && !fstat(folder, &status) && user__may(user, &status, X_OK)) {
		if (file_status__same_file(&status, &below))
			return true;

		int above = openat(folder, "..", O_PATH | O_CLOEXEC);
		close(folder);
		folder = above;
		below = status;
	}
	return false;
}

bool user__may_see(struct user user, int fd, const char *root)
{
	struct stat status;

	if (!user.uid || !privileges__read_all())
		return true;
	if (fstat(fd, &status))
		return false;
	if (status.st_uid == user.uid)
		return true;

	OWNED(free) char *path = fd__path(fd);
	return path && user__may(user, &status, R_OK) && user__may_reach(user, &status, root, path);
}

bool user__act_as_caller(void)
{
	struct user caller = user__caller();

	setfsgid(caller.gid);
	setfsuid(caller.uid);
	/* It tells of a failure only by what it returns the next time. */
	return (uid_t)setfsuid(caller.uid) == caller.uid;
}

void user__act_as_self(void)
{
	setfsuid(geteuid());
	setfsgid(getegid());
}
