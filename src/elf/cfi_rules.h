#pragma once

#include "elf/cfi.h"
#include "elf/rule_painter.h"

/* Runs the programs of the entries that touch the painter's range, and paints their rules. */
void cfi__paint(const struct cfi *cfi, struct rule_painter *painter);
