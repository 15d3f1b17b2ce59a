#include "capture/cgroup_names.h"

#include "base/clock.h"

/* The kernel tells of a cgroup with samples again within three minutes. */
#define KEPT (600 * SECOND)
#define MAX_DEPTH 64

void cgroup_names__free(struct cgroup_names *names)
{
	vec__for_each(cgroup, &names->known)
		free(cgroup->name);
	table__free(&names->known);
}

void cgroup_names__apply(struct cgroup_names *names, const struct change *change)
{
	if (change->kind != CHANGE_CGROUP && change->kind != CHANGE_CGROUP_HOME)
		return;

	struct cgroup_name *cgroup = table__entry(&names->known, { .id = change->cgroup });
	free(cgroup->name);
	cgroup->name = alloc__string(change->text);
	cgroup->parent = change->parent_cgroup;
	cgroup->time = change->time;
	cgroup->is_home |= change->kind == CHANGE_CGROUP_HOME;
}

void cgroup_names__prune(struct cgroup_names *names, u64 horizon)
{
	vec__for_each(cgroup, &names->known) {
		cgroup->path = STRING_EMPTY;
		if (!cgroup->is_home && cgroup->time + KEPT < horizon)
			free(TAKE(cgroup->name));
	}
	table__retain(cgroup, &names->known, cgroup->name);
}

string_id cgroup_names__path(struct cgroup_names *names, u64 id, struct profile *profile)
{
	struct cgroup_name *wanted = table__find(&names->known, { .id = id }), *cgroup = wanted;

	if (!wanted || wanted->path)
		return wanted ? wanted->path : STRING_EMPTY;

	OWNED(free) char *path = alloc__string("");
	for (size_t depth = 0; cgroup && !cgroup->is_home && depth < MAX_DEPTH; depth++) {
		OWNED(free) char *below = path;

		path = alloc__format("%s%s%s", cgroup->parent ? "/" : "", cgroup->name, below);
		if (!cgroup->parent)
			break;
		cgroup = table__find(&names->known, { .id = cgroup->parent });
	}
	if (cgroup && (cgroup->is_home || !cgroup->parent))
		wanted->path = profile__string(profile, *path ? path : "/");
	return wanted->path;
}
