/* What this process may do, and why the kernel has refused it something. */
#pragma once

#include <linux/capability.h>

#include "base/error.h"

#define BTF_PATH "/sys/kernel/btf/vmlinux"
/* From this perf_event_paranoid on, any event takes CAP_SYS_ADMIN. */
#define PARANOID_ALL 3

/* Whether it has a capability where that counts: one inside a user namespace does not. */
bool rights__has(unsigned int capability);
long rights__paranoid(void);
/* The kernel's mode of lockdown, for the caller to free; or NULL if it is in none. */
char *rights__lockdown(void);
/* Whether a seccomp filter keeps it from bpf or perf_event_open, by their numbers. */
bool rights__is_filtered(long system_call);

/* What stands in the way of sampling with BPF, and the remedy; NULL if nothing is known to. */
struct error *rights__against_bpf(void);
struct error *rights__against_btf(void);
/* Why perf_event_open has failed with `cause`, even for the user code of our own process. */
struct error *rights__against_events(int cause);

/* What is still to be done once sampling has begun, beside the sampling. */
struct later_needs {
	/* Files are made or renamed; debug files fetched; the kernel's code read. */
	bool writes, downloads, annotates;
	/* The command may have become another user by then. */
	bool ends_command;
	/* Our user's other processes have our capabilities, as root's and a container's do. */
	bool peers_are_capable;
};

/* Gives up every capability that only attaching takes. There must be no other thread yet. */
void rights__narrow(struct later_needs needs);
