/*
 * A process's perf-PID.map, followed as it grows. It belongs to the object that stands for that
 * process's anonymous code. Any thread may use it.
 */
#pragma once

#include "symbols/jit_file.h"
#include "symbols/object.h"

/* Longer names are cut. */
#define JIT_NAME_SIZE 1024
/* The name of the facts in which a profile says why such code has no names. */
#define JIT_FACT "no names for JIT code"

/* Whether the kernel's name for a mapping is one of memory without a file. */
bool jit__is_anonymous(const char *path);
/* If that binary is a runtime with a JIT: what makes it write a map. Else NULL. */
const char *jit__advice_for(const char *path);

/* Takes over `file`. The caller holds the one reference. */
struct object *jit_map__new_object(const char *path, struct jit_file file);
void jit_map__free(struct jit_map *map);
/* Before it is shared: its process has the code that `parent` had at that time. */
void jit_map__inherit(struct jit_map *map, struct object *parent, u64 time);
/* `advice` is from jit__advice_for. */
void jit_map__set_advice(struct jit_map *map, const char *advice);

enum jit_news {
	JIT_NO_FILE,
	JIT_NO_NEWS,
	JIT_NO_REUSE,
	/* An address has got another name. */
	JIT_REUSE,
};

/* Reads what is new, unless that would take long. */
enum jit_news jit_map__glance(struct jit_map *map);
/*
 * Reads all that is new; the `last` time, even a line with no end. Returns a number that grows
 * when there are new names.
 */
u64 jit_map__update(struct jit_map *map, bool last);

/* Copies the name that an address had at that time. */
bool jit_map__find(struct jit_map *map, u64 address, u64 time, char name[JIT_NAME_SIZE]);
/* Why it has no names, and the remedy, for the caller to free; NULL if there is nothing to say. */
char *jit_map__complaint(struct jit_map *map);
