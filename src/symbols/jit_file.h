/* Finding a process's perf-PID.map, in a folder that anybody can write to. */
#pragma once

#include <sys/stat.h>

#include "base/base.h"

struct jit_file {
	/* The process's /tmp, which is held so that it outlasts a container; or -1. */
	int folder;
	/* In our namespace, and in its own. */
	u32 pid, own_pid;
	/* Its start, in ticks since boot; zero if we never saw the process. */
	u64 ticks;
	/* Whose files are trusted, beside root's. */
	uid_t users[2];
	/* Since 1970. What was written before is of an earlier process. */
	u64 born;
};

/* Of a process that began before `time`, since 1970. False unless it is there to be asked. */
bool jit_file__of_process(struct jit_file *file, u32 pid, u64 time);
/* Of one that is gone. `root` stands for /, or is NULL. Our own user is trusted, and `user`. */
struct jit_file jit_file__under(const char *root, u32 pid, uid_t user, u64 born);
void jit_file__close(struct jit_file *file);

/* Or else -1; `problem` then says why, or is NULL if there is no such file. */
int jit_file__open(struct jit_file *file, const char **problem);
bool jit_file__is_stale(const struct jit_file *file, const struct stat *status);
