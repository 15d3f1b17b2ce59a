#!/bin/sh
# What rights.bats runs in its guest, and only there: it sets sysctls, and locks the kernel down.
# shellcheck disable=SC3045 # busybox has these limits.
[ -e /script ] || exit 1

set_kernel() {
	echo "$2" >"/proc/sys/kernel/$1"
}

# usage: as CAPABILITIES COMMAND...
as() {
	capabilities=$1
	shift
	/bin/setpriv --reuid 1000 --regid 1000 --clear-groups --inh-caps "$capabilities" \
		--ambient-caps "$capabilities" "$@"
}

# usage: scene NAME CAPABILITIES [OPTION...]
scene() {
	name=$1 capabilities=$2
	shift 2
	as "$capabilities" bpfprof record -e cpu-clock -F 499 -o "$name.data" "$@" \
		-- steps alpha=80 kernel=80 2>"$name.stderr"
	echo $? >"$name.status"
}

set_kernel perf_cpu_time_max_percent 0
chmod 777 /out

for paranoid in -1 0 1 2 3; do
	set_kernel perf_event_paranoid $paranoid
	scene "paranoid$paranoid" -all -a
done
scene paranoid3-capable +bpf,+perfmon
scene paranoid3-admin +sys_admin
as +bpf,+perfmon bpfprof doctor >paranoid3.doctor

set_kernel perf_event_paranoid 2
scene none -all
scene bpf +bpf
scene perfmon +perfmon
scene both +bpf,+perfmon
(ulimit -n 12 && scene few-files -all)
(ulimit -l 0 && set_kernel perf_event_mlock_kb 16 && scene little-memory -all)
set_kernel perf_event_mlock_kb 516

set_kernel perf_event_paranoid 1
set_kernel kptr_restrict 1
scene restricted -all
scene restricted-syslog +syslog
set_kernel kptr_restrict 2
scene hidden +syslog
scene hidden-both +bpf,+perfmon
set_kernel kptr_restrict 0

mount -t securityfs none /sys/kernel/security
echo confidentiality >/sys/kernel/security/lockdown
scene lockdown +bpf,+perfmon,+sys_admin
