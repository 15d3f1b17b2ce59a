/* What --stats prints. */
#pragma once

#include <stdio.h>

#include "capture/capture.h"

void stats__print_ledger(FILE *out, const char *event, const struct ledger *ledger);
/* Those of all its events. */
void stats__print_ledgers(FILE *out, const struct capture_status *status);
void stats__print_cuts(FILE *out, const struct profile *profile);
/* What a finished capture, and this process so far, have cost. */
void stats__print_cost(FILE *out, const struct capture_status *status);
