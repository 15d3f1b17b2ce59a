#include "capture/cgroups.h"

#include <fts.h>
#include <mntent.h>
#include <sys/stat.h>

#include "base/file.h"
#include "profile/container.h"

/* The id of the one hierarchy of version 2. */
#define UNIFIED 0
#define MIN_ID_LENGTH 12

DEFINE_OWNED(FTS, fts_close)
DEFINE_OWNED(FILE, endmntent)

/* A line of /proc/PID/cgroup. */
struct membership {
	u32 hierarchy;
	char *controllers, *path;
};

static bool next_membership(char **rest, struct membership *membership)
{
	char *line = *rest ? strsep(rest, "\n") : NULL;

	if (!line || !*line)
		return false;
	membership->hierarchy = strtoul(strsep(&line, ":"), NULL, 10);
	membership->controllers = strsep(&line, ":");
	membership->path = line;
	return line;
}

static bool has_option(char *options, const char *wanted)
{
	return hasmntopt(&(struct mntent){ .mnt_opts = options }, wanted);
}

/* The hierarchy of version 1 that has a controller among `options`; or else UNIFIED. */
static u32 hierarchy_with(char *options)
{
	OWNED(free) char *lines = file__read(NULL, "/proc/self/cgroup");
	struct membership own;

	for (char *rest = lines; next_membership(&rest, &own);) {
		if (own.hierarchy && has_option(options, strsep(&own.controllers, ",")))
			return own.hierarchy;
	}
	return UNIFIED;
}

struct abi_hierarchies cgroups__hierarchies(void)
{
	/* perf's own comes first, and NULL stands for the unified one. */
	static const char *const controllers[ABI_MAX_HIERARCHIES] = { "perf_event", NULL, "cpu",
								      "pids" };
	OWNED(free) char *lines = file__read(NULL, "/proc/self/cgroup");
	u32 ids[ABI_MAX_HIERARCHIES] = { 0 };
	struct abi_hierarchies found = { 0 };
	struct membership own;

	for (char *rest = lines; next_membership(&rest, &own);) {
		array__for_each(controller, controllers) {
			if (*controller && has_option(own.controllers, *controller)) {
				ids[controller - controllers] = own.hierarchy;
				break;
			}
		}
	}
	for (size_t i = 0; i < ABI_MAX_HIERARCHIES; i++) {
		if (ids[i] || !controllers[i])
			found.ids[found.count++] = ids[i];
	}
	return found;
}

char *cgroups__path_of(u32 pid, const struct abi_hierarchies *hierarchies)
{
	OWNED(free) char *lines = file__read(NULL, "/proc/%u/cgroup", pid);
	const char *paths[ABI_MAX_HIERARCHIES] = { 0 };
	struct membership one;

	for (char *rest = lines; next_membership(&rest, &one);) {
		for (size_t i = 0; i < hierarchies->count; i++)
			paths[i] = hierarchies->ids[i] == one.hierarchy ? one.path : paths[i];
	}
	array__for_each(path, paths) {
		if (*path && strcmp(*path, "/"))
			return alloc__string(*path);
	}
	return lines ? alloc__string("/") : NULL;
}

struct cgroup_mount {
	u32 hierarchy;
	/* Where it stands among cgroups__hierarchies. */
	u32 rank;
	char *folder;
};

typedef VEC(struct cgroup_mount) mount_vec;

static void mounts__free(mount_vec *mounts)
{
	vec__for_each(mount, mounts)
		free(mount->folder);
	vec__free(mounts);
}

static int compare_mounts(const void *left, const void *right, void *context __unused_arg)
{
	return COMPARE(((const struct cgroup_mount *)left)->rank,
		       ((const struct cgroup_mount *)right)->rank);
}

static void mounts__list(mount_vec *mounts, s64 only)
{
	const struct abi_hierarchies telling = cgroups__hierarchies();
	OWNED(endmntent) FILE *table = setmntent("/proc/self/mounts", "re");
	const struct mntent *entry;

	while (table && (entry = getmntent(table))) {
		bool old = !strcmp(entry->mnt_type, "cgroup");
		u32 hierarchy = old ? hierarchy_with(entry->mnt_opts) : UNIFIED, rank = 0;

		if ((old ? !hierarchy : strcmp(entry->mnt_type, "cgroup2")) ||
		    (only >= 0 && hierarchy != only))
			continue;
		while (rank < telling.count && telling.ids[rank] != hierarchy)
			rank++;
		vec__push(mounts, { hierarchy, rank, alloc__string(entry->mnt_dir) });
	}
	vec__sort(mounts, compare_mounts, NULL);
}

/* Whether `folder` is a cgroup of that mount's hierarchy. */
static bool take_folder(const struct cgroup_mount *mount, const char *folder,
			struct cgroup_target *found)
{
	struct stat status, top;

	if (stat(folder, &status) || stat(mount->folder, &top) || !S_ISDIR(status.st_mode) ||
	    status.st_dev != top.st_dev)
		return false;
	*found = (struct cgroup_target){ ABI_CGROUP_ID(mount->hierarchy, status.st_ino),
					 mount->hierarchy, alloc__string(folder) };
	return true;
}

static FTS *open_tree(const char *folder)
{
	return fts_open((char *[]){ (char *)folder, NULL },
			FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, NULL);
}

static bool take_container(const struct cgroup_mount *mount, const char *start,
			   struct cgroup_target *found)
{
	OWNED(fts_close) FTS *tree = open_tree(mount->folder);
	const FTSENT *entry;

	while (tree && (entry = fts_read(tree))) {
		const char *id =
			entry->fts_info == FTS_D ? container__id_in(entry->fts_path) : NULL;

		if (id && starts_with(id, start))
			return take_folder(mount, entry->fts_path, found);
	}
	return false;
}

struct error *cgroups__find(const char *name, s64 hierarchy, struct cgroup_target *found)
{
	CLEANUP(mounts__free) mount_vec mounts = { 0 };

	mounts__list(&mounts, hierarchy);
	if (!mounts.len)
		return error__new("cannot find the cgroup %s: no cgroup file system is mounted; "
				  "mount one on /sys/fs/cgroup",
				  name);
	vec__for_each(mount, &mounts) {
		if (take_folder(mount, name, found))
			return NULL;
	}
	vec__for_each(mount, &mounts) {
		OWNED(free) char *folder = alloc__format("%s/%s", mount->folder, name);

		if (take_folder(mount, folder, found))
			return NULL;
	}
	vec__for_each(mount, &mounts) {
		if (strlen(name) >= MIN_ID_LENGTH && take_container(mount, name, found))
			return NULL;
	}
	return error__new("there is no cgroup or container %s under %s; /proc/PID/cgroup has that "
			  "of a process",
			  name, mounts.at[0].folder);
}

void cgroups__list_processes(const char *folder, u32_vec *pids)
{
	OWNED(fts_close) FTS *tree = open_tree(folder);
	const FTSENT *entry;

	while (tree && (entry = fts_read(tree))) {
		OWNED(free)
		char *lines = entry->fts_info == FTS_D
				      ? file__read(NULL, "%s/cgroup.procs", entry->fts_path)
				      : NULL;

		for (char *rest = lines; rest;) {
			u32 pid = strtoul(strsep(&rest, "\n"), NULL, 10);

			if (pid)
				vec__push(pids, pid);
		}
	}
}
