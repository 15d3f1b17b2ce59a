/*
 * Names for addresses in the kernel, its modules and its BPF programs.
 *
 * The running kernel is asked about each address, which is exact and quick, but tells of the
 * present. So code that has come or gone lately is remembered, and consulted first.
 */
#pragma once

#include "base/strings.h"
#include "symbols/change.h"

#define KERNEL_BINARY "[kernel.kallsyms]"

/* What printk's %pS prints for an address: NAME+0xOFFSET/0xSIZE, then [MODULE] if it is in one. */
typedef const char *kernel_describe_fn(void *context, u64 address);

struct kernel_place {
	/* KERNEL_BINARY, a module's name in brackets, or the name of a BPF program. */
	const char *binary;
	/* NULL if the address has no name. */
	const char *function;
	u64 into, size;
};

/*
 * In a profile, a kernel function starts at a number made from its name and size. So a recording
 * does not give away where the kernel lies in memory, and those of different boots agree.
 */
static inline u64 kernel__function_start(const char *name, u64 size)
{
	return XXH3_64bits_withSeed(name, strlen(name), size) >> 24 << 24;
}

struct kernel_names;

struct kernel_names *kernel_names__new(kernel_describe_fn *describe, void *context);
void kernel_names__free(struct kernel_names *names);

void kernel_names__apply(struct kernel_names *names, const struct change *change);
/* Forgets the changes from before `horizon`. */
void kernel_names__prune(struct kernel_names *names, u64 horizon);

/* The texts last until the next prune. */
struct kernel_place kernel_names__find(struct kernel_names *names, u64 address, u64 time);
