#include "symbols/spaces.h"

#define FEW_MAPPINGS 8

static struct mapping mapping__share(struct mapping mapping)
{
	object__get(mapping.object);
	return mapping;
}

static void mappings__drop(mapping_vec *mappings, size_t count)
{
	for (size_t i = 0; i < count; i++)
		object__put(mappings->at[i].object);
	if (count)
		vec__remove(mappings, 0, count);
}

/* Frees a space and all before it. */
static void space__free(struct space *space)
{
	while (space) {
		struct space *previous = space->previous;

		vec__for_each(mapping, &space->mappings)
			object__put(mapping->object);
		mappings__drop(&space->replaced, space->replaced.len);
		vec__free(&space->store);
		vec__free(&space->replaced);
		free(space->cmdline);
		free(space);
		space = previous;
	}
}

void spaces__free(struct spaces *spaces)
{
	vec__for_each(entry, &spaces->pids)
		space__free(entry->latest);
	table__free(&spaces->pids);
}

static struct space *spaces__latest(const struct spaces *spaces, u32 pid)
{
	const struct pid_space *entry = table__find(&spaces->pids, { .pid = pid });

	return entry ? entry->latest : NULL;
}

static struct space *spaces__begin(struct spaces *spaces, u32 pid, u64 time)
{
	struct pid_space *entry = table__entry(&spaces->pids, { .pid = pid });

	if (entry->latest)
		entry->latest->changed = UINT64_MAX;
	entry->latest = NEW(struct space, .since = time, .previous = entry->latest);
	return entry->latest;
}

/* Of a process that has mappings that we have not heard of. */
static struct space *spaces__begin_unsure(struct spaces *spaces, u32 pid, u64 time)
{
	struct space *space = spaces__begin(spaces, pid, time);

	space->changed = UINT64_MAX;
	return space;
}

static void spaces__fork(struct spaces *spaces, const struct change *fork)
{
	const struct space *parent = spaces__latest(spaces, fork->parent_pid);
	struct space *child = spaces__begin(spaces, fork->pid, fork->time);

	child->changed = parent && parent->changed != UINT64_MAX ? 0 : UINT64_MAX;
	if (!parent)
		return;
	child->version = parent->version;
	child->version_since = parent->version_since;
	child->cmdline = parent->cmdline ? alloc__string(parent->cmdline) : NULL;
	vec__for_each(mapping, &parent->mappings) {
		struct mapping copy = *mapping;

		if (fork->object && copy.object->jit) {
			copy.object = fork->object;
			child->version = ++spaces->last_version;
		}
		vec__push(&child->store, mapping__share(copy));
	}
	child->mappings = child->store;
}

/*
 * Replaces mappings by pieces, and moves those on the shorter side: the kernel gives out addresses
 * from the top down, and /proc lists them from the bottom up.
 */
static void space__splice(struct space *space, size_t first, size_t after,
			  const struct mapping *pieces, size_t count)
{
	mapping_vec *store = &space->store;
	size_t length = space->mappings.len, room = store->len - length;

	if (length - after < MAX(first, FEW_MAPPINGS)) {
		vec__splice(store, room + first, after - first, pieces, count);
	} else {
		if (room < count) {
			vec__extend_to(store, store->len + length);
			memmove(store->at + room + length, store->at + room,
				length * sizeof(*pieces));
			room += length;
		}

		struct mapping *old = store->at + room;
		memmove(old + after - count - first, old, first * sizeof(*pieces));
		memcpy(old + after - count, pieces, count * sizeof(*pieces));
		room = room + after - count - first;
	}
	if (room > store->len / 4 * 3) {
		vec__remove(store, 0, room);
		room = 0;
	}
	space->mappings = (mapping_vec){ store->at + room, store->len - room };
}

static void space__map(struct space *space, const struct change *map)
{
	mapping_vec *mappings = &space->mappings;
	u64 start = map->start, end = map->start + map->size;
	size_t first = vec__partition_point(mapping, mappings, mapping->end <= start);
	size_t after = vec__partition_point(mapping, mappings, mapping->start < end);
	struct mapping pieces[3];
	size_t count = 0;

	if (end <= start)
		return;
	space->changed = MAX(space->changed, map->time);
	if (first < after && mappings->at[first].start < start) {
		pieces[count] = mapping__share(mappings->at[first]);
		pieces[count++].end = start;
	}
	pieces[count++] = mapping__share((struct mapping){
		start, end, map->offset, map->object, map->time, UINT64_MAX, map->trampolines });
	if (first < after && mappings->at[after - 1].end > end) {
		pieces[count] = mapping__share(mappings->at[after - 1]);
		pieces[count].offset += end - pieces[count].start;
		pieces[count++].start = end;
	}
	for (size_t i = first; i < after; i++) {
		mappings->at[i].until = map->time;
		vec__push(&space->replaced, mappings->at[i]);
	}
	space__splice(space, first, after, pieces, count);
}

void spaces__apply(struct spaces *spaces, const struct change *change)
{
	struct space *space = spaces__latest(spaces, change->pid);

	if (change->kind == CHANGE_FORK && change->pid != change->parent_pid) {
		spaces__fork(spaces, change);
	} else if (change->kind == CHANGE_EXEC) {
		spaces__begin(spaces, change->pid, change->time);
	} else if (change->kind == CHANGE_MAP) {
		space = space ?: spaces__begin_unsure(spaces, change->pid, change->time);
		space->version = ++spaces->last_version;
		space->version_since = change->time;
		space__map(space, change);
	} else if (change->kind == CHANGE_ARGUMENTS && space) {
		free(space->cmdline);
		space->cmdline = alloc__string(change->text);
	} else if (change->kind == CHANGE_EXIT && space && change->tid == change->pid) {
		space->exited = change->time;
	} else if (change->kind == CHANGE_LOST) {
		/* Any of them may have exited, too. */
		vec__for_each(entry, &spaces->pids)
			spaces__begin_unsure(spaces, entry->pid, change->time)->exited =
				change->time;
	}
}

void spaces__prune(struct spaces *spaces, u64 horizon, u64 (*gone_by)(u32 pid))
{
	vec__for_each(entry, &spaces->pids) {
		struct space *space = entry->latest;

		if (space->gone && space->gone < horizon) {
			space__free(TAKE(entry->latest));
			continue;
		}
		if (space->exited && space->exited < horizon)
			space->gone = space->gone ?: gone_by(entry->pid);
		while (space->previous && space->since > horizon)
			space = space->previous;
		space__free(TAKE(space->previous));
		mappings__drop(&space->replaced,
			       vec__partition_point(old, &space->replaced, old->until <= horizon));
	}
	table__retain(entry, &spaces->pids, entry->latest);
}

const struct space *spaces__find(const struct spaces *spaces, u32 pid, u64 time)
{
	const struct space *space = spaces__latest(spaces, pid);

	while (space && space->since > time)
		space = space->previous;
	return space;
}

static bool mapping__holds(const struct mapping *mapping, u64 address, u64 time)
{
	return mapping->start <= address && address < mapping->end && mapping->since <= time;
}

const struct mapping *space__find(const struct space *space, u64 address, u64 time)
{
	if (!space)
		return NULL;

	size_t at = vec__partition_point(mapping, &space->mappings, mapping->end <= address);
	if (at == space->mappings.len || space->mappings.at[at].start > address)
		return NULL;
	if (space->mappings.at[at].since <= time)
		return &space->mappings.at[at];

	for (at = vec__partition_point(old, &space->replaced, old->until <= time);
	     at < space->replaced.len; at++) {
		if (mapping__holds(&space->replaced.at[at], address, time))
			return &space->replaced.at[at];
	}
	return NULL;
}
