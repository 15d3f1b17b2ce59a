/* Diffs as JSON. */
#pragma once

#include <stdio.h>

#include "profile/diff.h"

/* One object, with the diff of each event. */
void diff_json__print(FILE *out, const diff_vec *diffs);
