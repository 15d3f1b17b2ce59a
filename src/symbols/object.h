/*
 * An object is what a process has mapped as code: one version of one file, the vDSO, or anonymous
 * memory. It is read when its first address needs a name.
 *
 * One thread may open objects and another read them. Only the reference count is shared.
 */
#pragma once

#include <stdatomic.h>
#include <sys/stat.h>

#include "elf/cfi.h"
#include "elf/go.h"
#include "elf/inlines.h"

#define OBJECT_VDSO "[vdso]"

struct object {
	atomic_uint references;
	char *path;
	/* Differs between the versions of a file. */
	u64 stamp;
	/* Anonymous memory has no offsets of its own, so addresses stand for them. */
	bool anonymous;
	/* Why its functions have no names, or NULL. */
	const char *problem;

	/* The contents, or -1; and their state when they were known to be what was mapped. */
	int fd;
	struct stat status;

	bool loaded, named;
	struct image *image, *debug, *embedded;
	function_vec functions, stubs;
	struct cfi cfi;
	struct go_table go;

	/* The unwinder's: where its tables are, and as of which eviction. */
	u32 directory;
	u64 tables_epoch;
};

/* Takes over `fd`. Without one, `problem` says why. The caller holds the one reference. */
struct object *object__new(const char *path, int fd, const char *problem);
/*
 * The debug file with that build id, to stand for a binary whose code has addresses `shift` above
 * its file offsets; or NULL.
 */
struct object *object__download(const char *path, const char *build_id, u64 shift,
				struct debuginfod *servers);
struct object *object__get(struct object *object);
void object__put(struct object *object);
DEFINE_OWNED(struct object, object__put)

/* Whether the file was not written between two looks at it. */
bool file_status__same_contents(const struct stat *before, const struct stat *after);

/*
 * These read what a walk needs, and also the names, unless that is done. False if the object
 * cannot be read; `problem` then says why.
 */
bool object__load(struct object *object);
bool object__load_names(struct object *object);

/* Paints the unwind rules of an object that is loaded. */
void object__paint_rules(const struct object *object, struct rule_painter *painter);

struct code_name {
	/* Demangled, for the caller to free; NULL if the function has no name. */
	char *name;
	/* Where the function starts: as a file offset, and as objdump shows it. */
	u64 offset, address;
};

/* The function at a file offset. If nothing tells where it starts, it starts right there. */
struct code_name object__name(struct object *object, u64 offset);

/* What can be said against a frame-pointer step. Code that cannot be read gets the benefit of the
 * doubt. */
enum code_doubt {
	/* The instruction that ends with this byte is no call, so nothing returns to the next. */
	DOUBT_NO_CALL = 1,
	/* The function has no frame here, so the frame pointer is some caller's, and a step would
	 * skip it. */
	DOUBT_NO_FRAME = 2,
};

enum code_doubt object__doubts(struct object *object, u64 offset);

/* Of an object that is loaded: */
bool object__has_dwarf(const struct object *object);
/* What its code's addresses are above their file offsets; OBJECT_NO_SHIFT if that varies. */
#define OBJECT_NO_SHIFT UINT64_MAX
u64 object__shift(const struct object *object);
/* False if the answers are not to be trusted. */
bool object__find_inlines(struct object *object, struct debuginfod *servers,
			  inline_query_vec *queries);
