/* A flame graph to move through and zoom. It hangs from its root, a line for each depth. */
#pragma once

#include "ui/tui/rows_screen.h"

void flame_screen__open(struct browser *browser, const struct outlook *outlook);
