#pragma once

#include "elf/functions.h"

/*
 * Adds the PLT stubs of `image` to `stubs`. Linkers lay them out in many ways, so each stub is
 * decoded, and named by the relocation of the slot that it jumps through. `functions` names the
 * IFUNCs of the image itself.
 */
void plt__add_stubs(function_vec *stubs, const struct image *image, const function_vec *functions);
