/* The steps of diff__new that have a file of their own. */
#pragma once

#include "profile/diff.h"
#include "profile/diff_noise.h"

/* The period that a sample of the event stands for, as far as noise goes; zero without samples. */
double profile__grain(const struct profile *profile, event_id event);
/* The same in branches, which come a sample at a time. */
double profile__branch_grain(const struct profile *profile, event_id event);
struct reading diff__reading(const struct diff *diff, diff_row_id id, size_t run);

/* Marks the significant changes. */
void diff__judge(struct diff *diff);
/* Ranks the rows, and picks and orders the lines. */
void diff__arrange(struct diff *diff);
