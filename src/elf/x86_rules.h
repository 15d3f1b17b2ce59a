#pragma once

#include "elf/cfi.h"
#include "elf/rule_painter.h"

/*
 * Paints the rules of the well-known code that comes without tables: entry points, start-up code,
 * the PLTs of lld and mold, glibc's clone and makecontext, and musl's threads and signals. Paint
 * the tables over it.
 */
void x86__paint_known_code(const struct image *image, const struct cfi *cfi,
			   struct rule_painter *painter);
