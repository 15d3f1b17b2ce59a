#!/bin/sh
# What x86_64.bats runs in its guest, and only there: it loads modules and sets sysctls.
# A scene that fails leaves the others to run.
[ -e /script ] || exit 1

scene() {
	name=$1
	shift
	[ "$1" = -e ] || set -- -e cpu-clock "$@"
	# shellcheck disable=SC2086 # It is a command, or nothing.
	${pretence-} bpfprof record -o "$name.data" "$@" 2>"$name.stderr"
	echo $? >"$name.status"
}

uname -r >release
# Emulated interrupts are slow, and the kernel would lower its limit on the rate for that.
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent

scene shares -- shares 1000
scene deep -F 199 -- deep 1000 500
scene turns -- turns mmap 30 /bin
scene stock -- sh -c 'frames signal 300; frames realigned 300'
scene bpf -- in_bpf
scene module -- sh -c 'cd /bin && insmod af_alg.ko && insmod algif_hash.ko && insmod wp512.ko && in_module'

scene events -e 'cpu-clock,syscalls:sys_e*_getppid,sched:sched_switch,sched:sched_process_exec' \
	-- sh -c 'calls left=700 right=300 naps=20; shares 300'

scene waits --off-cpu -F 199 --interval 0.2 -- waits nap=600 spin=300 rally=3000 forever=1
waits forever=1 ready=1 forever=0 >ready &
until [ -s ready ] && [ "$(cat /proc/$!/task/*/stat | grep -c ') S ')" = 2 ]; do sleep 0.1; done
scene found --off-cpu -F 199 -p $! --duration 0.5
kill $!

pretence='pretend.sh tsx'
scene aborts -e tx-abort --transaction -c 1 -- aborts
scene branches -e cycles -b -c 1 -- aborts
pretence=

cpu=/sys/devices/system/cpu/cpu1/online
turn="echo 1 >$cpu; sleep 0.3; taskset 2 steps"
if [ -e $cpu ]; then
	echo 0 >$cpu
	scene hotplug -F 199 -- sh -c "$turn alpha=200; echo 0 >$cpu; $turn beta=200; echo 0 >$cpu"
	scene hotplug-ring -F 199 --no-bpf -a -- sh -c "$turn alpha=200; echo 0 >$cpu; $turn beta=200; echo 0 >$cpu"
fi

# usage: cgroup_scene NAME MOUNT_OPTION...
cgroup_scene() {
	folder=/tmp/$1 name=$1
	shift
	mkdir "$folder" && mount "$@" none "$folder" && mkdir -p "$folder/wanted/below"
	scene "$name" -G wanted -- sh -c "steps beta=50; echo 0 >$folder/wanted/below/cgroup.procs; steps alpha=100"
	rmdir "$folder/wanted/below" "$folder/wanted"
}
cgroup_scene perf_event -t cgroup -o perf_event
cgroup_scene unified -t cgroup2

# The limit can be set only while the kernel is free to lower it.
echo 99 >/proc/sys/kernel/perf_cpu_time_max_percent
echo 500 >/proc/sys/kernel/perf_event_max_sample_rate
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
scene slowed -F 999 -- true
scene throttled -c 500000 -- shares 1000
scene throttled-ring --no-bpf -a -c 500000 -- shares 200
