/*
 * Where a path that we are to write leads. The kernel would follow anybody's links, unless
 * fs.protected_symlinks is set, and even then in most folders: so the path is walked here, a name
 * at a time, and its last folder is held open.
 *
 * Links of root and of the caller are followed. A stranger's is not, if it is the last name, or
 * lies in or below a folder that is shared. Under sudo, the caller's own lead only to where the
 * caller could write.
 */
#pragma once

#include "base/base.h"

enum destination_kind {
	/* A file goes there, in place of whatever has the name. */
	DESTINATION_FILE,
	/* A device or a FIFO; also a folder, which will not open. */
	DESTINATION_SPECIAL,
	/* One of /proc's links to a file that is open, such as /dev/stdout leads to. */
	DESTINATION_DESCRIPTOR,
};

struct destination {
	/* NULL if there is none. */
	char *name;
	int folder;
	enum destination_kind kind;
};

/* Leaves the cause in errno: ELOOP for a link that is not followed. Free it in any case. */
bool destination__find(struct destination *to, const char *path);
/* Accepts all zeroes. */
void destination__free(struct destination *to);
