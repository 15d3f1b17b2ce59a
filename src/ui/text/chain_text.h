#pragma once

#include "profile/chains.h"
#include "ui/text/pen.h"

/* Prints merged chains in their view's style. */
void chain_text__print(struct pen *pen, const struct chains *chains);
