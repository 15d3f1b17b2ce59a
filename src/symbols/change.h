/* Something that happened to a task or to the kernel's code, and that names depend on. */
#pragma once

#include "base/file_version.h"
#include "elf/trampolines.h"

enum change_kind {
	/* A task was made by `parent_pid`. It is a thread if that is its own pid. */
	CHANGE_FORK,
	/* The process starts over with no mappings: it called exec, or they are about to be listed.
	 */
	CHANGE_EXEC,
	CHANGE_EXIT,
	/* `text` is the thread's new name. */
	CHANGE_RENAME,
	/* `text` is the process's command line. */
	CHANGE_ARGUMENTS,
	/* The file `text` was mapped as code. */
	CHANGE_MAP,
	/* The kernel made or freed the function `text`, such as a BPF program. */
	CHANGE_KERNEL_CODE_ADDED,
	CHANGE_KERNEL_CODE_REMOVED,
	/* The module `text` was loaded. */
	CHANGE_MODULE,
	/* `cgroup` is called `text`; or it is a root of our own namespace. */
	CHANGE_CGROUP,
	CHANGE_CGROUP_HOME,
	/* Changes were lost from here on: no process's mappings can be trusted. */
	CHANGE_LOST,
};

struct change {
	enum change_kind kind;
	u32 pid, tid, parent_pid, parent_tid;
	u64 time;
	const char *text;
	union {
		struct {
			u64 start, size, offset;
		};
		struct {
			u64 cgroup, parent_cgroup;
		};
	};
	struct file_id file;
	/* What was mapped, once it has been opened; or what a new process's JIT code is from now
	 * on. */
	struct object *object;
	struct trampolines trampolines;
};
