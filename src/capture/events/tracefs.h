/* The kernel's list of tracepoints. Where it is not mounted, a detached mount serves. */
#pragma once

#include "base/error.h"
#include "base/vec.h"

/* The descriptor is of its root. */
__must_check struct error *tracefs__open(int *fd);

/* Appends the names, as SYSTEM:EVENT, of the tracepoints that match two globs. */
void tracefs__find(int fd, const char *systems, const char *events, string_vec *names);
/* What describes its records, for the caller to free; or NULL. */
char *tracefs__format(int fd, const char *name, u64 *id);
/* The constant strings that records point at, for the caller to free; or NULL. */
char *tracefs__strings(int fd);
