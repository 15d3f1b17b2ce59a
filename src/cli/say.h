/* Lines for the user, on standard error. */
#pragma once

#include "base/base.h"

/* Names in the line stay text. */
void say(const char *format, ...) __printf(1, 2);
