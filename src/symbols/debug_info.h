/* An object's DWARF, on this machine or on a server. */
#pragma once

#include "elf/inlines.h"
#include "symbols/finder.h"

/*
 * The debug file with that build id, to stand for a binary whose code has addresses `shift` above
 * its file offsets; or NULL.
 */
struct object *object__download(const char *path, const char *build_id, u64 shift,
				struct debuginfod *servers);

/* The same, under the finder's root, where it may also be the binary itself. */
struct object *object__stand_in(const struct finder *finder, const char *path, const char *build_id,
				u64 shift);

/* Of an object that is loaded: */
bool object__has_dwarf(const struct object *object);
/* The image that has it; or NULL. */
const struct image *object__dwarf(const struct object *object);
/* What its code's addresses are above their file offsets; OBJECT_NO_SHIFT if that varies. */
#define OBJECT_NO_SHIFT UINT64_MAX
u64 object__shift(const struct object *object);
/* It will be asked again and again: if its DWARF is compressed and small, that stays open. */
void object__keep_dwarf(struct object *object);
/* False if the answers are not to be trusted. */
bool object__find_inlines(struct object *object, struct debuginfod *servers, bool lines,
			  inline_query_vec *queries);
