/*
 * A map is lines of START SIZE NAME, with no times. A line is dated by the file's last write before
 * we first saw it, so the more often we look, the better a reused address is named.
 */
#include "symbols/jit_map.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <pthread.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/table.h"
#include "symbols/jit_names.h"

#define BLOCK_SIZE (64 * KIB)
#define MAX_GLANCE (256 * KIB)
/* Of a larger backlog, only the end is read. */
#define MAX_BACKLOG (256 * MIB)
#define TAIL_SIZE 256
/* A parent's line may be dated this much too late. */
#define FORK_SLACK (100 * MILLISECOND)
#define MAX_ANCESTORS 8

struct jit_map {
	pthread_mutex_t lock;
	struct jit_file file;
	int fd;
	const char *problem;
	_Atomic(const char *) advice;
	/* The file when it was last read, how far that got, and a hash of the bytes just before. */
	struct stat status;
	u64 offset, tail;
	/* The bytes at `offset` are the rest of a line. */
	bool mid_line;
	/* The last line, while it has no end; or NULL. */
	char *unended;
	/* When all had last been read. */
	u64 looked;
	struct jit_names names;
	struct object *parent;
	u64 forked;
	u32 ancestors;
};

bool jit__is_anonymous(const char *path)
{
	static const char *const starts[] = { "//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
					      "[heap]", "[stack",    "[anon" };

	array__for_each(start, starts) {
		if (starts_with(path, *start))
			return true;
	}
	return false;
}

const char *jit__advice_for(const char *path)
{
	const char *name = basename(path);

	if (!strcmp(name, "node") || !strcmp(name, "nodejs") || !fnmatch("libnode.so*", name, 0))
		return "Node.js wrote no map; run node with --perf-basic-prof "
		       "--interpreted-frames-native-stack";
	if (!strcmp(name, "libjvm.so"))
		return "the JVM wrote no map; run java with -XX:+PreserveFramePointer "
		       "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, or run "
		       "'jcmd PID Compiler.perfmap' while sampling";
	return NULL;
}

struct object *jit_map__new_object(const char *path, struct jit_file file)
{
	struct object *object = object__new(path, -1, NULL);
	const u64 identity[] = { file.pid, clock__read(CLOCK_REALTIME) };

	object->anonymous = true;
	object->stamp = XXH3_64bits(identity, sizeof(identity));
	object->jit = NEW(struct jit_map, PTHREAD_MUTEX_INITIALIZER, file, .fd = -1);
	return object;
}

void jit_map__free(struct jit_map *map)
{
	if (!map)
		return;
	jit_file__close(&map->file);
	fd__close(&map->fd);
	jit_names__free(&map->names);
	object__put(map->parent);
	free(map->unended);
	free(map);
}

void jit_map__inherit(struct jit_map *map, struct object *parent, u64 time)
{
	map->advice = parent->jit->advice;
	if (parent->jit->ancestors == MAX_ANCESTORS)
		return;
	map->parent = object__get(parent);
	map->forked = time;
	map->ancestors = parent->jit->ancestors + 1;
}

void jit_map__set_advice(struct jit_map *map, const char *advice)
{
	map->advice = advice;
}

/* With or without 0x, and a blank after it. */
static bool take_number(char **at, u64 *number)
{
	*at += strspn(*at, " \t");
	if (!isxdigit((u8)(*at)[0]))
		return false;
	errno = 0;
	*number = strtoull(*at, at, 16);
	return !errno && isblank((u8)(*at)[0]);
}

static bool jit_map__take_line(struct jit_map *map, char *line, u64 time)
{
	u64 start, size;

	if (!take_number(&line, &start) || !take_number(&line, &size) || start + size <= start)
		return false;
	line += strspn(line, " \t");

	size_t length = strnlen(line, JIT_NAME_SIZE - 1);
	while (length && isspace((u8)line[length - 1]))
		length--;
	line[length] = '\0';
	return length && jit_names__add(&map->names, start, start + size, line, time);
}

/* A last line with no end may be half written, so it is read again when there is more. */
static bool jit_map__read(struct jit_map *map, u64 end, u64 time)
{
	OWNED(free) char *block = alloc__resize(NULL, BLOCK_SIZE + 1, 1);
	bool reuse = false;

	free(TAKE(map->unended));
	while (map->offset < end) {
		ssize_t size =
			pread(map->fd, block, MIN(BLOCK_SIZE, end - map->offset), map->offset);
		char *line = block, *stop;

		if (size <= 0)
			break;
		for (; (stop = memchr(line, '\n', block + size - line)); line = stop + 1) {
			*stop = '\0';
			reuse |= !map->mid_line && jit_map__take_line(map, line, time);
			map->mid_line = false;
		}
		map->offset += line - block;
		if (line > block)
			continue;
		block[size] = '\0';
		if (size < (ssize_t)BLOCK_SIZE) {
			map->unended = map->mid_line ? NULL : alloc__string(block);
			break;
		}
		reuse |= !map->mid_line && jit_map__take_line(map, line, time);
		map->mid_line = true;
		map->offset += size;
	}
	return reuse;
}

static u64 jit_map__tail(const struct jit_map *map)
{
	u8 bytes[TAIL_SIZE];
	size_t wanted = MIN(map->offset, sizeof(bytes));
	ssize_t size = pread(map->fd, bytes, wanted, map->offset - wanted);

	return XXH3_64bits(bytes, MAX(size, 0));
}

/* Keeps a file that has been deleted, until another has its name. */
static bool jit_map__open(struct jit_map *map, struct stat *status)
{
	if (map->fd >= 0 && !fstat(map->fd, status) && status->st_nlink)
		return true;

	int fd = jit_file__open(&map->file, &map->problem);
	if (fd >= 0) {
		fd__close(&map->fd);
		map->fd = fd;
		map->offset = 0;
		map->status = (struct stat){ 0 };
	}
	return map->fd >= 0 && !fstat(map->fd, status);
}

static enum jit_news jit_map__look(struct jit_map *map, u64 budget)
{
	struct stat status;

	if (!jit_map__open(map, &status))
		return JIT_NO_FILE;

	u64 now = clock__now(), size = status.st_size;
	u64 age = clock__to_wall(now) -
		  MIN(clock__from_timespec(status.st_mtim), clock__to_wall(now));
	u64 written = MAX(now - MIN(age, now), map->looked + 1);
	bool reuse = false;

	if (file_status__same_contents(&map->status, &status)) {
		map->looked = now;
		return JIT_NO_NEWS;
	}
	/* A JVM writes the whole file anew. */
	if (!map->offset || size < map->offset || map->tail != jit_map__tail(map))
		map->offset = map->mid_line = 0;
	if (jit_file__is_stale(&map->file, &status)) {
		/* Python adds to what it finds. */
		map->offset = size;
		map->problem = "is that of an earlier process";
	} else if (size - map->offset > budget) {
		return JIT_NO_NEWS;
	} else {
		map->mid_line |= size - map->offset > MAX_BACKLOG;
		map->offset = MAX(map->offset, size - MIN(size, MAX_BACKLOG));
		reuse = jit_map__read(map, size, written);
		map->problem = NULL;
	}
	map->tail = jit_map__tail(map);
	map->status = status;
	map->looked = MAX(now, written);
	return reuse ? JIT_REUSE : JIT_NO_REUSE;
}

enum jit_news jit_map__glance(struct jit_map *map)
{
	if (pthread_mutex_trylock(&map->lock))
		return JIT_NO_REUSE;

	enum jit_news news = jit_map__look(map, MAX_GLANCE);
	pthread_mutex_unlock(&map->lock);
	return news;
}

u64 jit_map__update(struct jit_map *map, bool last)
{
	u64 count = 0;

	for (; map; map = map->parent ? map->parent->jit : NULL) {
		pthread_mutex_lock(&map->lock);
		jit_map__look(map, UINT64_MAX);
		if (last && map->unended)
			jit_map__take_line(map, map->unended, map->looked);
		count += map->names.count;
		pthread_mutex_unlock(&map->lock);
	}
	return count;
}

bool jit_map__find(struct jit_map *map, u64 address, u64 time, char name[JIT_NAME_SIZE])
{
	const char *found = NULL;

	for (bool own = true; map && !found; own = false) {
		pthread_mutex_lock(&map->lock);
		found = own ? jit_names__find(&map->names, address, time)
			    : jit_names__find_before(&map->names, address, time + FORK_SLACK);
		if (found)
			memcpy(name, found, strlen(found) + 1);
		pthread_mutex_unlock(&map->lock);
		time = map->forked;
		map = map->parent ? map->parent->jit : NULL;
	}
	return found;
}

char *jit_map__complaint(struct jit_map *map)
{
	const char *advice = map->advice;
	char *complaint = NULL;

	pthread_mutex_lock(&map->lock);
	if (map->problem)
		complaint = alloc__format("/tmp/perf-%u.map %s%s%s", map->file.own_pid,
					  map->problem, advice && map->fd >= 0 ? ", and " : "",
					  advice && map->fd >= 0 ? advice : "");
	else if (advice && map->fd < 0)
		complaint = alloc__string(advice);
	pthread_mutex_unlock(&map->lock);
	return complaint;
}
