/* Finds out what works on this machine, by trying it. */
#pragma once

#include "base/error.h"

/* `detail` says how it works; or else `error`, which stays the doctor's, why not and the remedy. */
typedef void doctor_finding_fn(void *context, const char *what, const char *detail,
			       const struct error *error);

/* Returns whether there is any way to sample. */
bool doctor__examine(doctor_finding_fn *tell, void *context);
