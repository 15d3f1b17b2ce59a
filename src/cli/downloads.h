#pragma once

#include "elf/debuginfod.h"

/* The servers in DEBUGINFOD_URLS, with their progress on standard error; or NULL. */
struct debuginfod *downloads__open(bool quiet);
