#include "base/limit.h"

#include "base/file.h"

void limit__raise(__rlimit_resource_t resource)
{
	rlim_t most = resource == RLIMIT_NOFILE
			      ? (rlim_t)file__read_number("/proc/sys/fs/nr_open", 0)
			      : RLIM_INFINITY;
	struct rlimit limit;

	getrlimit(resource, &limit);
	most = MAX(most, limit.rlim_max);
	/* The first takes CAP_SYS_RESOURCE. */
	if (setrlimit(resource, &(struct rlimit){ most, most }))
		setrlimit(resource, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}
