/*
 * usage: turns dlopen|mmap ROUNDS FOLDER
 * red.so and blue.so take turns of 10 ms at one address, or else this fails. Each has its own
 * caller, so a sample that is given to the wrong library shows.
 */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "spin.h"

#define TURN_MS 10
#define WINDOW (1 << 16)

typedef void work_fn(long (*clock)(void), long milliseconds);

struct plugin {
	const char *path, *name;
	void *handle;
	size_t offset;
};

static work_fn *load(struct plugin *plugin)
{
	Dl_info info;

	plugin->handle = dlopen(plugin->path, RTLD_NOW);
	if (!plugin->handle)
		errx(EXIT_FAILURE, "%s", dlerror());

	char *work = dlsym(plugin->handle, plugin->name);
	dladdr(work, &info);
	plugin->offset = work - (char *)info.dli_fbase;
	return (work_fn *)work;
}

/* Nothing is unmapped first. GNU ld puts code at the file offset that is its address. */
static work_fn *map_over(const struct plugin *plugin)
{
	static char *window;
	int fd = open(plugin->path, O_RDONLY);

	window = mmap(window, WINDOW, PROT_READ | PROT_EXEC, MAP_PRIVATE | (window ? MAP_FIXED : 0),
		      fd, 0);
	if (window == MAP_FAILED)
		err(EXIT_FAILURE, "%s", plugin->path);
	close(fd);
	return (work_fn *)(window + plugin->offset);
}

static NOINLINE void call_red(work_fn *work)
{
	work(cpu_microseconds, TURN_MS);
}

static NOINLINE void call_blue(work_fn *work)
{
	work(cpu_microseconds, TURN_MS);
}

int main(int argc, char **argv)
{
	struct plugin plugins[] = { { "./red.so", "red" }, { "./blue.so", "blue" } };
	work_fn *first = NULL;

	if (argc != 4 || chdir(argv[3]))
		return EXIT_FAILURE;

	bool by_mmap = !strcmp(argv[1], "mmap");
	for (int i = 0; i < 2; i++) {
		load(&plugins[i]);
		dlclose(plugins[i].handle);
	}
	for (long turn = 0; turn < 2 * strtol(argv[2], NULL, 10); turn++) {
		struct plugin *plugin = &plugins[turn % 2];
		work_fn *work = by_mmap ? map_over(plugin) : load(plugin);

		first = first ?: work;
		if (work != first)
			errx(EXIT_FAILURE, "%s is at another address", plugin->path);
		(turn % 2 ? call_blue : call_red)(work);
		if (!by_mmap)
			dlclose(plugin->handle);
	}
	return EXIT_SUCCESS;
}
