/* Finding the symbols that were stripped from a binary. The caller closes what it gets. */
#pragma once

#include "elf/image.h"

/* The separate debug file of `image`, which is at `path`: by debug link, else by build id. */
struct image *debug_file__find(const struct image *image, const char *path);

/* MiniDebugInfo: the small symbol file that is compressed into .gnu_debugdata. */
struct image *debug_file__embedded(const struct image *image);
