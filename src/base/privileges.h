/*
 * Having no more rights than the job needs. Capabilities belong to a thread, and pass to those that
 * it starts: so they are given up before there is a second one.
 */
#pragma once

#include <sys/capability.h>

#include "base/error.h"

/* Sets of capabilities are masks. */
#define PRIVILEGE(capability) ((u64)1 << (capability))

/* Whether this thread has it, be that only inside a user namespace. */
bool privileges__have(cap_value_t capability);
/* Whether it can read files that are closed to its user, or is root. */
bool privileges__read_all(void);

/*
 * Whether they came with our own file, by setcap or a set-user-id bit, so that the caller does not
 * have them. Such privileges are for sampling alone.
 */
bool privileges__are_lent(void);
/* Comes first. Takes the caller's ids, and puts aside the lent privileges that sampling needs. */
__must_check struct error *privileges__put_aside(void);
/* Takes those up again; or else gives them up for good. */
__must_check struct error *privileges__take_up(bool needed);

/* Gives up all others, for good. */
void privileges__keep(u64 kept);
/* In a child, before exec: what it runs gets the rights of its user, and no others. */
bool privileges__shed(void);
