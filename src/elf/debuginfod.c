/* libdebuginfod brings some thirty libraries, whose loading would double our start-up: so dlopen.
 */
#include "elf/debuginfod.h"

#include <elfutils/debuginfod.h>

#include "base/privileges.h"
#include "base/user.h"

#define LIBRARY "libdebuginfod.so.1"
#include "base/library.h"

struct debuginfod {
	void *library;
	debuginfod_client *handle;
	download_progress_fn *progress;
	const char *name;
	bool downloading;
};

static int on_progress(debuginfod_client *handle, long done, long total)
{
	void *(*get_user_data)(debuginfod_client *) =
		dlsym(RTLD_DEFAULT, "debuginfod_get_user_data");
	struct debuginfod *client = get_user_data(handle);

	client->downloading = true;
	client->progress(client->name, done, MAX(total, 0));
	return 0;
}

/* The caller chooses the servers and the cache, and a file:// one could be anybody's folder. */
bool debuginfod__is_wanted(void)
{
	return *(getenv(DEBUGINFOD_URLS_ENV_VAR) ?: "") &&
	       !(privileges__are_lent() && privileges__read_all());
}

/* sudo sets HOME to root's. */
static void use_callers_cache(void)
{
	OWNED(free) char *home = user__home(user__caller());
	OWNED(free) char *cache = home ? alloc__format("%s/.cache", home) : NULL;

	if (cache)
		setenv("XDG_CACHE_HOME", cache, false);
}

struct error *debuginfod__open(download_progress_fn *progress, struct debuginfod **result)
{
	*result = NULL;
	if (!debuginfod__is_wanted())
		return NULL;
	if (user__called_sudo())
		use_callers_cache();

	void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_GLOBAL);
	if (!library)
		return error__new("cannot use " DEBUGINFOD_URLS_ENV_VAR
				  ": %s; install libdebuginfod1",
				  dlerror());

	struct debuginfod *client = *result =
		NEW(struct debuginfod, .library = library, .progress = progress);
	client->handle = alloc__check(CALL(client, debuginfod_begin, ));
	CALL(client, debuginfod_set_user_data, client->handle, client);
	CALL(client, debuginfod_set_progressfn, client->handle, on_progress);
	return NULL;
}

void debuginfod__close(struct debuginfod *client)
{
	if (client)
		CALL(client, debuginfod_end, client->handle);
	free(client);
}

int debuginfod__fetch(struct debuginfod *client, const char *build_id, const char *name)
{
	client->name = name;
	client->downloading = false;

	/* With a length of zero, the id is hexadecimal text. */
	int fd = user__act_as_caller() ? CALL(client, debuginfod_find_debuginfo, client->handle,
					      (const u8 *)build_id, 0, NULL)
				       : -1;
	user__act_as_self();
	if (client->downloading)
		client->progress(name, -1, 0);
	return MAX(fd, -1);
}
