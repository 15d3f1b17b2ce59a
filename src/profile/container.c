/*
 * Runtimes name a container's cgroup ID, or RUNTIME-ID.scope where systemd keeps the tree: Docker,
 * containerd, CRI-O and Podman alike. The last two give the process that watches it a cgroup too.
 */
#include "profile/container.h"

#include <string.h>

#define HEX "0123456789abcdef"
#define WATCHER "conmon-"

const char *container__id_in(const char *cgroup)
{
	const size_t watcher = strlen(WATCHER);
	const char *found = NULL;

	for (const char *at = cgroup; (at = strpbrk(at, "/-:"));) {
		at++;
		if (strspn(at, HEX) == CONTAINER_ID_LENGTH &&
		    strchr("/.", at[CONTAINER_ID_LENGTH]) &&
		    ((size_t)(at - cgroup) < watcher || strncmp(at - watcher, WATCHER, watcher)))
			found = at;
	}
	return found;
}
