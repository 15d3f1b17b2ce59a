/* Finding what was stripped from a binary. The caller closes what it gets. `root` is put before the
 * places where this machine would have it, and may be empty. `namer` is the author of what asks for
 * the file. */
#pragma once

#include "elf/debuginfod.h"
#include "elf/image.h"

/* The separate debug file of `image`, which is at `path`: by debug link, else by build id. */
struct image *debug_file__find(const struct image *image, const char *root, const char *path);

/* From this machine, or else from `servers` unless that is NULL. `name` is for the progress. */
struct image *debug_file__by_build_id(const char *build_id, struct user namer, const char *root,
				      struct debuginfod *servers, const char *name);

/* The file that dwz has made of what the debug file at `path` shares with others. */
struct image *debug_file__shared(const char *path, const char *name, const char *build_id,
				 struct user namer, const char *root, struct debuginfod *servers);

/* MiniDebugInfo: the small symbol file that is compressed into .gnu_debugdata. */
struct image *debug_file__embedded(const struct image *image);
