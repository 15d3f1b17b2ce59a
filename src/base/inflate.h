#pragma once

#include "base/cursor.h"

/* Unpacks a zlib stream. False unless it is sound, and holds just `size` bytes. */
bool inflate__whole(struct cursor packed, void *to, size_t size);
