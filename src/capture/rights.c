#include "capture/rights.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/privileges.h"
#include "base/user.h"
#include "capture/procfs.h"

#define INITIAL_USER_NAMESPACE 0xeffffffd

/* From here on, on Debian's and Ubuntu's kernels, only CAP_SYS_ADMIN may open events. */

#define GRANT "run bpfprof with sudo, or grant it CAP_BPF and CAP_PERFMON"
#define LOWER_PARANOID "run bpfprof with sudo, or run sudo sysctl kernel.perf_event_paranoid=2"

static bool is_in_user_namespace(void)
{
	return procfs__namespace("user", INITIAL_USER_NAMESPACE);
}

bool rights__has(unsigned int capability)
{
	bool is_part_of_admin = capability == CAP_BPF || capability == CAP_PERFMON;

	return (privileges__have(capability) ||
		(is_part_of_admin && privileges__have(CAP_SYS_ADMIN))) &&
	       !is_in_user_namespace();
}

long rights__paranoid(void)
{
	return file__read_number("/proc/sys/kernel/perf_event_paranoid", 2);
}

char *rights__lockdown(void)
{
	OWNED(free) char *modes = file__read(NULL, "/sys/kernel/security/lockdown");
	const char *chosen = modes ? strchr(modes, '[') : NULL;

	return chosen && !starts_with(chosen, "[none]")
		       ? alloc__prefix(chosen + 1, strcspn(chosen + 1, "]"))
		       : NULL;
}

/* The kernel itself finds fault with nonsense before it looks at who asks. A filter does not. */
bool rights__is_filtered(long system_call)
{
	if (prctl(PR_GET_SECCOMP) <= 0)
		return false;
	/* Some kernels do look first, at bpf. */
	if (system_call == SYS_bpf && !rights__has(CAP_BPF))
		return false;
	return syscall(system_call, -1L, -1L, -1L, -1L, -1L) < 0 &&
	       (errno == EPERM || errno == EACCES || errno == ENOSYS);
}

static struct error *filtered(const char *system_call)
{
	return error__new("a seccomp filter refuses %s; allow it in the container's profile, or in "
			  "the unit's SystemCallFilter",
			  system_call);
}

static struct error *too_paranoid(void)
{
	return error__new("kernel.perf_event_paranoid is %ld, which leaves sampling to "
			  "CAP_SYS_ADMIN; " LOWER_PARANOID,
			  rights__paranoid());
}

/* On those, reading a user's stack in an interrupt can lock the machine up. */
static bool is_unsafe_kernel(const char *release)
{
	return starts_with(release, "5.19.") || starts_with(release, "6.0.");
}

struct error *rights__against_btf(void)
{
	if (access(BTF_PATH, R_OK))
		return error__new(
			"cannot read " BTF_PATH
			": %m; mount /sys, or use a kernel built with CONFIG_DEBUG_INFO_BTF");
	return NULL;
}

struct error *rights__against_bpf(void)
{
	bool bpf = rights__has(CAP_BPF), perfmon = rights__has(CAP_PERFMON);
	OWNED(free) char *lockdown = rights__lockdown();
	struct utsname system;

	uname(&system);
	if (is_in_user_namespace())
		return error__new("capabilities inside a user namespace do not count; run bpfprof "
				  "outside it, as root");
	if (!bpf || !perfmon)
		return error__new("%s missing; " GRANT, bpf	  ? "CAP_PERFMON is"
							: perfmon ? "CAP_BPF is"
								  : "CAP_BPF and CAP_PERFMON are");
	if (rights__is_filtered(SYS_bpf))
		return filtered("bpf");
	if (lockdown && !strcmp(lockdown, "confidentiality"))
		return error__new("the kernel is in lockdown for confidentiality; boot it with "
				  "lockdown=integrity");
	if (is_unsafe_kernel(system.release))
		return error__new(
			"Linux %s can lock up when BPF reads a stack; upgrade to 6.1 or later",
			system.release);
	return rights__against_btf();
}

struct error *rights__against_events(int cause)
{
	if (rights__is_filtered(SYS_perf_event_open))
		return filtered("perf_event_open");
	if (cause == ENOSYS)
		return error__new(
			"this kernel has no perf events; use one built with CONFIG_PERF_EVENTS");
	if (cause == EACCES && rights__paranoid() >= PARANOID_ALL && !rights__has(CAP_SYS_ADMIN))
		return too_paranoid();
	if (cause == EACCES || cause == EPERM)
		return error__new("a security module, such as SELinux, refuses perf_event_open; "
				  "allow it in that module's policy");
	errno = cause;
	return error__new("perf_event_open has failed: %m; see bpfprof doctor");
}

/* It stands in for the narrower ones, which old kernels and some containers lack. */
static bool needs_admin(void)
{
	return rights__paranoid() >= PARANOID_ALL || !privileges__have(CAP_PERFMON) ||
	       !privileges__have(CAP_BPF) || !privileges__have(CAP_CHECKPOINT_RESTORE);
}

void rights__narrow(struct later_needs needs)
{
	/* For the files of other users, and for a CPU that comes online. */
	u64 kept = PRIVILEGE(CAP_SYS_PTRACE) | PRIVILEGE(CAP_DAC_READ_SEARCH) |
		   PRIVILEGE(CAP_CHECKPOINT_RESTORE) | PRIVILEGE(CAP_BPF) | PRIVILEGE(CAP_PERFMON) |
		   PRIVILEGE(CAP_IPC_LOCK) | PRIVILEGE(CAP_SYS_NICE);

	/* Without it, we can look only at processes that have no capability that we lack. */
	if (!privileges__have(CAP_SYS_PTRACE) && needs.peers_are_capable)
		return;
	if (needs_admin())
		kept |= PRIVILEGE(CAP_SYS_ADMIN);
	if (needs.writes || !privileges__have(CAP_DAC_READ_SEARCH))
		kept |= PRIVILEGE(CAP_DAC_OVERRIDE);
	if (needs.writes)
		kept |= PRIVILEGE(CAP_FOWNER) | (user__called_sudo() ? PRIVILEGE(CAP_CHOWN) : 0);
	if (needs.downloads && user__called_sudo())
		kept |= PRIVILEGE(CAP_SETUID) | PRIVILEGE(CAP_SETGID);
	if (needs.annotates)
		kept |= PRIVILEGE(CAP_SYS_RAWIO) | PRIVILEGE(CAP_SYSLOG);
	if (needs.ends_command)
		kept |= PRIVILEGE(CAP_KILL);
	privileges__keep(kept);
}
