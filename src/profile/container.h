/* Telling a container by its cgroup. */
#pragma once

#define CONTAINER_ID_LENGTH 64

/* Where the id of the innermost container starts in a cgroup's path; or NULL. */
const char *container__id_in(const char *cgroup);
