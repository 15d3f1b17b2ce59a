/*
 * An object is what a process has mapped as code: one version of one file, the vDSO, or anonymous
 * memory. It is read when a sample first needs it.
 *
 * One thread may open objects and another read them. Only the reference count is shared.
 */
#pragma once

#include <stdatomic.h>
#include <sys/stat.h>

#include "elf/cfi.h"
#include "elf/go.h"
#include "symbols/change.h"

#define OBJECT_VDSO "[vdso]"

struct object {
	atomic_uint references;
	char *path;
	/* Where to look for its debug files: see base/file.h. It owns a jail and its folder, but no
	 * other root. */
	const char *root;
	int jail;
	/* Differs between the versions of a file. */
	u64 stamp;
	/* Anonymous memory has no offsets of its own, so addresses stand for them. */
	bool anonymous;
	/* If it is the anonymous code of one process: its names. */
	struct jit_map *jit;
	/* If it only stands for the rules of arenas of these. */
	struct trampolines trampolines;
	/* The file at `path` is another now, or gone, and this is read from a copy that perf kept.
	 */
	bool is_copy;
	/* Why its functions have no names, or NULL. */
	const char *problem;

	/* The contents, or -1; and their state when they were known to be what was mapped. */
	int fd;
	struct stat status;
	/* The owner of the file itself, where the contents are a copy. See struct image. */
	struct user author;

	bool loaded, named;
	struct image *image, *debug, *embedded;
	function_vec functions, stubs;
	struct cfi cfi;
	struct go_table go;
	/* See object__keep_dwarf. */
	bool keeps_dwarf;
	struct open_dwarf *dwarf;

	/* The unwinder's: where its tables are, and as of which eviction. */
	u32 directory;
	u64 tables_epoch;
};

/* Takes over `fd`. Without one, `problem` says why. The caller holds the one reference. */
struct object *object__new(const char *path, int fd, const char *problem);
/* Makes a copy of an open folder its root. */
void object__set_jail(struct object *object, int folder);
struct object *object__get(struct object *object);
void object__put(struct object *object);
DEFINE_OWNED(struct object, object__put)

/* The vDSO in these bytes; and that of this process, which all 64-bit ones of a kernel share. */
struct object *object__vdso(const void *image, size_t size);
struct object *object__own_vdso(void);

bool object__is_intact(const struct object *object);

/* Reads what a walk needs, unless that is done. If it cannot, `problem` says why. */
bool object__load(struct object *object);
/* Drops what was read, unless the file is still what was mapped. Returns whether it is loaded. */
bool object__confirm(struct object *object);

/* Paints the unwind rules of an object that is loaded. */
void object__paint_rules(const struct object *object, struct rule_painter *painter);
