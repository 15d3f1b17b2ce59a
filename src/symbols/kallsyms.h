/* A list of the kernel's symbols, in the format of /proc/kallsyms. */
#pragma once

#include "elf/functions.h"
#include "symbols/kernel.h"

/* The name of the fact in which a profile keeps the build id of its kernel. */
#define KERNEL_BUILD_ID_FACT "kernel build id"

#define KALLSYMS_PATH "/proc/kallsyms"

struct kallsyms;

/* Takes over `fd`. NULL if it cannot be read, or has no addresses, as when those are hidden. */
struct kallsyms *kallsyms__read(int fd);
void kallsyms__free(struct kallsyms *kallsyms);

/* Zero if the kernel itself has no such symbol. */
u64 kallsyms__address(const struct kallsyms *kallsyms, const char *name);
/* The texts last as long as the list. */
struct kernel_place kallsyms__find(const struct kallsyms *kallsyms, u64 address);

/* A kernel_describe_fn, whose context is the list or NULL. */
const char *kallsyms__describe(void *context, u64 address);

/* Frees the list, and adds its functions. Their names are in what it returns, for the caller to
 * free. */
void *kallsyms__into_functions(struct kallsyms *kallsyms, function_vec *functions);

/* Of the running kernel, in hexadecimal, for the caller to free; empty if it is not known. */
char *kernel__build_id(void);
