/* Histograms as one JSON object. It is written as it is made: chains can be too many to hold. */
#pragma once

#include <stdio.h>

#include "ui/columns.h"

/* With the facts of `profile`, unless that is NULL. */
void json__begin_report(FILE *out, const struct profile *profile);
void json__print_event(FILE *out, const struct hist *hist, struct column_choice columns,
		       bool first);
void json__end_report(FILE *out);
