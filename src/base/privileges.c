#include "base/privileges.h"

#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

/* None of these lets a file be written. */
#define FOR_SAMPLING                                                                             \
	(PRIVILEGE(CAP_BPF) | PRIVILEGE(CAP_PERFMON) | PRIVILEGE(CAP_SYS_ADMIN) |                \
	 PRIVILEGE(CAP_SYS_PTRACE) | PRIVILEGE(CAP_DAC_READ_SEARCH) | PRIVILEGE(CAP_SYSLOG) |    \
	 PRIVILEGE(CAP_CHECKPOINT_RESTORE) | PRIVILEGE(CAP_IPC_LOCK) | PRIVILEGE(CAP_SYS_NICE) | \
	 PRIVILEGE(CAP_SYS_RESOURCE))

DEFINE_OWNED(struct _cap_struct, cap_free)

/* Nothing stays inheritable, and so nothing stays ambient. */
static bool narrow(u64 kept, bool effective)
{
	OWNED(cap_free) cap_t before = alloc__check(cap_get_proc());
	OWNED(cap_free) cap_t sets = alloc__check(cap_dup(before));

	for (cap_value_t capability = 0; capability <= CAP_LAST_CAP; capability++) {
		if (!(kept & PRIVILEGE(capability)))
			cap_set_flag(sets, CAP_PERMITTED, 1, &capability, CAP_CLEAR);
	}
	cap_clear_flag(sets, CAP_INHERITABLE);
	if (effective)
		cap_fill(sets, CAP_EFFECTIVE, CAP_PERMITTED);
	else
		cap_clear_flag(sets, CAP_EFFECTIVE);
	return !cap_compare(before, sets) || !cap_set_proc(sets);
}

static struct error *refusal(void)
{
	return error__new("cannot give up the privileges of our file: %m; use sudo in their place");
}

bool privileges__have(cap_value_t capability)
{
	OWNED(cap_free) cap_t sets = alloc__check(cap_get_proc());
	cap_flag_value_t value = CAP_CLEAR;

	cap_get_flag(sets, capability, CAP_EFFECTIVE, &value);
	return value == CAP_SET;
}

bool privileges__read_all(void)
{
	return !geteuid() || privileges__have(CAP_DAC_READ_SEARCH) ||
	       privileges__have(CAP_DAC_OVERRIDE);
}

bool privileges__are_lent(void)
{
	return getauxval(AT_SECURE) && getuid();
}

struct error *privileges__put_aside(void)
{
	uid_t user = getuid();
	gid_t group = getgid();

	if (!privileges__are_lent())
		return NULL;
	prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0);
	if (setresgid(group, group, group) || setresuid(user, user, user) ||
	    !narrow(FOR_SAMPLING, false))
		return refusal();
	return NULL;
}

struct error *privileges__take_up(bool needed)
{
	return !privileges__are_lent() || narrow(needed ? FOR_SAMPLING : 0, true) ? NULL
										  : refusal();
}

void privileges__keep(u64 kept)
{
	/* Or else root would have them all back at an exec. */
	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	narrow(kept, true);
}

bool privileges__shed(void)
{
	return narrow(geteuid() ? 0 : UINT64_MAX, true);
}
