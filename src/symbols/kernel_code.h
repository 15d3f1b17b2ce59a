/* The kernel's code, from a vmlinux or from the running kernel's memory. */
#pragma once

#include "symbols/finder.h"
#include "symbols/listing.h"

struct kernel_files {
	/* One that the user has named; or NULL. */
	const char *vmlinux;
	bool ignore_vmlinux;
};

/* A function as a profile has it. */
struct kernel_function {
	const char *binary, *name;
	/* See kernel__function_start. */
	u64 start;
	/* Of the kernel, which may be empty. */
	const char *build_id, *release;
};

/*
 * Gives an object that has the function, with its names loaded, and where it is there. The caller
 * holds the one reference. An error's message is only the cause and the remedy.
 */
__must_check struct error *kernel_code__find(const struct kernel_function *wanted,
					     struct kernel_files files, const struct finder *finder,
					     struct object **object, struct extent *extent);

/* Whether the function at `address` of such an object is the one that a profile calls so. */
bool kernel_code__is_at(const struct object *object, u64 address, const char *name, u64 start);
