/* By compression, holes or overlap, the sections of a small file can claim any size. */
#pragma once

#include "elf/image.h"

/* Whether the file is big enough on disk to stand for so many bytes. */
bool image__can_hold(const struct image *image, u64 size);

/*
 * Makes the sections that claim too much seem to have no contents, to libelf and libdw as well.
 * Returns whether there were any, other than of the program's own data.
 */
bool image__drop_false_claims(const struct image *image);
