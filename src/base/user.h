/*
 * Users other than the one that we run as: who has called us, and what somebody could have done
 * with a file by themselves. That is judged by owner, groups and mode, which takes no privilege.
 */
#pragma once

#include <sys/stat.h>

#include "base/base.h"

struct user {
	uid_t uid;
	gid_t gid;
};

/* May do only what all may. */
#define USER_STRANGER ((struct user){ -1, -1 })

static inline struct user user__owning(const struct stat *status)
{
	return (struct user){ status->st_uid, status->st_gid };
}

/* Under sudo, the one who called that. */
struct user user__caller(void);
bool user__called_sudo(void);
/* Whether it is root, or the caller. */
bool user__is_trusted(uid_t uid);
/* The home folder, for the caller to free; or NULL. */
char *user__home(struct user user);

/* `access` is made of R_OK, W_OK and X_OK. */
bool user__may(struct user user, const struct stat *status, int access);

/*
 * Whether an open file may be used for `user`: it is theirs, or they could reach and read it. True
 * too if we have no more rights than an ordinary user. `root` is where it was looked for.
 */
bool user__may_see(struct user user, int fd, const char *root);

/* Until the second, this thread uses files as the caller of sudo. False if it cannot. */
bool user__act_as_caller(void);
void user__act_as_self(void);
