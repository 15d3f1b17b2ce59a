/* Writes a growing profile to a recording, a drain at a time. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

struct recorder;

/* Failures to write are left in the error flag of `out`, which stays the caller's. */
struct recorder *recorder__new(FILE *out);
void recorder__free(struct recorder *recorder);

/* Appends what the profile has gained since the last call. */
void recorder__append(struct recorder *recorder, const struct profile *profile);
/* The profile has forgotten its counts. */
void recorder__counts_forgotten(struct recorder *recorder);
/* Frames that are in the file have been given other symbols, or lines. */
void recorder__frames_renamed(struct recorder *recorder);
/* From now on it is another profile that grows. */
void recorder__new_segment(struct recorder *recorder);
/* Marks the recording as one that was not cut short. */
void recorder__end(struct recorder *recorder);
