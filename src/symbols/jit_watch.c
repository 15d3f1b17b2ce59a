#include "symbols/jit_watch.h"

#include <errno.h>
#include <signal.h>
#include <sys/uio.h>

#include "base/clock.h"

#define GLANCE (25 * MILLISECOND)
/* The longer nothing happens, the less often we look: at a map, and for one. */
#define QUIET_GLANCE (200 * MILLISECOND)
#define SLOW_GLANCE SECOND
/* At length there are two extra drains a second, and ten in a burst. */
#define DRAIN_COST (SECOND / 2)
#define MAX_DEBT (10 * DRAIN_COST)
/* How old a process is taken to be that was gone before we could ask. */
#define SHORT_LIFE SECOND

void jit_watch__free(struct jit_watch *watch)
{
	vec__for_each(process, &watch->processes)
		object__put(process->object);
	table__free(&watch->processes);
}

static struct object *jit_watch__object(struct jit_watch *watch, const struct change *change)
{
	struct watched_jit *process = table__entry(&watch->processes, { .pid = change->pid });
	struct jit_file file;

	process->mapped = MAX(process->mapped, change->time);
	if (process->object)
		return object__get(process->object);
	if (!jit_file__of_process(&file, change->pid, UINT64_MAX))
		file = jit_file__under("", change->pid, 0,
				       clock__to_wall(change->time) - SHORT_LIFE);
	process->object = jit_map__new_object(JIT_BINARY, file);
	jit_map__set_advice(process->object->jit, process->advice);
	/* At once, to see a stale file before the process adds to it. */
	jit_map__glance(process->object->jit);
	process->due = change->time + GLANCE;
	watch->due = MIN(watch->due ?: UINT64_MAX, process->due);
	return object__get(process->object);
}

static void find_trampolines(struct change *map)
{
	u8 head[TRAMPOLINES_HEAD_SIZE];
	struct iovec to = { head, sizeof(head) }, from = { (void *)map->start, sizeof(head) };

	map->offset = 0;
	if (map->size % TRAMPOLINES_ARENA_SIZE == 0 &&
	    process_vm_readv(map->tid, &to, 1, &from, 1, 0) == sizeof(head))
		map->trampolines = trampolines__recognise(head);
}

static void jit_watch__note_map(struct jit_watch *watch, struct change *map)
{
	const char *advice = jit__advice_for(map->text);
	bool is_python = strstr(basename(map->text), "python");

	if (advice || is_python) {
		struct watched_jit *process = table__entry(&watch->processes, { .pid = map->pid });

		process->advice = advice ?: process->advice;
		process->is_python |= is_python;
		process->mapped = MAX(process->mapped, map->time);
		if (process->object)
			jit_map__set_advice(process->object->jit, process->advice);
	}
	if (!*map->text || jit__is_anonymous(map->text)) {
		map->object = jit_watch__object(watch, map);
		if (table__entry(&watch->processes, { .pid = map->pid })->is_python)
			find_trampolines(map);
	}
}

/* After a fork or an exec, the pid is of another program. Gives the object of what it inherits. */
static struct object *jit_watch__start_over(struct jit_watch *watch, const struct change *change)
{
	bool forks = change->kind == CHANGE_FORK;

	/* The news of several CPUs come out of order. */
	struct watched_jit *process = table__find(&watch->processes, { .pid = change->pid });
	if (process && process->mapped > change->time)
		return forks && process->object ? object__get(process->object) : NULL;
	if (process) {
		object__put(process->object);
		*process = (struct watched_jit){ .pid = change->pid };
	}

	const struct watched_jit *forker =
		forks ? table__find(&watch->processes, { .pid = change->parent_pid }) : NULL;
	if (!forker)
		return NULL;

	struct watched_jit parent = *forker;
	*table__entry(&watch->processes, { .pid = change->pid }) = (struct watched_jit){
		.pid = change->pid, .advice = parent.advice, .is_python = parent.is_python
	};

	struct object *child = parent.object ? jit_watch__object(watch, change) : NULL;
	if (child)
		jit_map__inherit(child->jit, parent.object, change->time);
	return child;
}

void jit_watch__note(struct jit_watch *watch, struct change *change)
{
	if (change->kind == CHANGE_MAP)
		jit_watch__note_map(watch, change);
	else if (change->kind == CHANGE_EXEC ||
		 (change->kind == CHANGE_FORK && change->pid != change->parent_pid))
		change->object = jit_watch__start_over(watch, change);
}

static bool watched_jit__glance(struct watched_jit *process, u64 now)
{
	enum jit_news news = jit_map__glance(process->object->jit);

	if (news > JIT_NO_NEWS)
		process->grew = now;

	u64 quiet = now - MIN(MAX(process->mapped, process->grew), now);
	process->due = now + (news == JIT_NO_FILE ? CLAMP(quiet / 4, GLANCE, SLOW_GLANCE)
						  : CLAMP(quiet / 100, GLANCE, QUIET_GLANCE));
	return news == JIT_REUSE;
}

bool jit_watch__look(struct jit_watch *watch, u64 now)
{
	u64 next = UINT64_MAX;
	bool reuse = false;

	if (!watch->due || now < watch->due)
		return false;
	vec__for_each(process, &watch->processes) {
		if (!process->object)
			continue;
		if (process->due <= now)
			reuse |= watched_jit__glance(process, now);
		next = MIN(next, process->due);
	}
	watch->due = next == UINT64_MAX ? 0 : MAX(next, now + GLANCE);
	if (!reuse || watch->debt > now + MAX_DEBT)
		return false;
	watch->debt = MAX(watch->debt, now) + DRAIN_COST;
	return true;
}

void jit_watch__sweep(struct jit_watch *watch)
{
	vec__for_each(process, &watch->processes) {
		if (kill(process->pid, 0) && errno == ESRCH) {
			object__put(process->object);
			*process = (struct watched_jit){ .pid = process->pid };
		}
	}
	table__retain(process, &watch->processes,
		      process->object || process->advice || process->is_python);
}
