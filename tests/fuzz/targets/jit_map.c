/* A JIT's map, which grows to each form feed in turn, and starts anew at each vertical tab. */
#include "symbols/jit_map.h"

#include <fcntl.h>
#include <unistd.h>

#include "../fuzz.h"
#include "base/clock.h"
#include "base/file.h"

#define NAME "perf-1.map"

/* Every number in the text is an address to ask for. */
static void ask(struct jit_map *map, const u8 *data, size_t size)
{
	OWNED(free) char *text = alloc__prefix((const char *)data, size);
	char name[JIT_NAME_SIZE];

	for (char *rest = text, *word; (word = strsep(&rest, " \n"));) {
		u64 address = strtoull(word, NULL, 16);

		if (jit_map__find(map, address, address % 2 ? 0 : clock__now(), name))
			CHECK(*name && !strchr(name, '\n'));
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char folder[] = "/dev/shm/bpfprof-fuzz.XXXXXX";
	const struct jit_file file = { folder__open_under("", alloc__check(mkdtemp(folder))), 1, 1,
				       .users = { geteuid() } };
	CLEANUP(fd__close) int fd = openat(file.folder, NAME, O_CREAT | O_APPEND | O_WRONLY, 0600);
	OWNED(object__put) struct object *object = jit_map__new_object("//anon", file);

	for (size_t start = 0, end = 0; end <= size; end++) {
		if (end < size && data[end] != '\f' && data[end] != '\v')
			continue;
		CHECK(write(fd, data + start, end - start) >= 0);
		jit_map__update(object->jit, end == size);
		if (end < size && data[end] == '\v')
			CHECK(!ftruncate(fd, 0));
		start = end + 1;
	}
	CHECK(!unlinkat(file.folder, NAME, 0) && !rmdir(folder));
	ask(object->jit, data, size);
	return 0;
}
