/* Finds the profile's thread for a sample, and keeps threads and processes under their last names.
 */
#pragma once

#include "abi.h"
#include "profile/profile.h"
#include "symbols/change.h"

struct live_thread {
	KEY(u32 tid;)
	/* The latest thread to have had the id. */
	thread_id thread;
	bool exited;
};

/* Set `profile`, and leave the rest zero. */
struct task_names {
	struct profile *profile;
	TABLE(struct live_thread) live;
	/* By id: the time at which each was seen under its name. */
	u64_vec thread_times, process_times;
};

void task_names__free(struct task_names *names);

/* `cmdline` is NULL if it is not known. */
context_id task_names__context(struct task_names *names, const struct abi_sample *sample,
			       const char *cmdline, string_id cgroup);
/* Takes in a renaming that may have come after a thread's last sample. */
void task_names__apply(struct task_names *names, const struct change *change);
