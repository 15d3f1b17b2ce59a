#!/bin/sh
# What arm64.bats runs in its guest, and only there: it sets sysctls.
[ -e /script ] || exit 1

scene() {
	name=$1
	shift
	bpfprof record -o "$name.data" "$@" 2>"$name.stderr"
	echo $? >"$name.status"
}

echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
bpfprof list hw >listed
bpfprof doctor >examined
grep -m1 Features /proc/cpuinfo >features

scene shares -- shares 400
# shellcheck disable=SC2016 # It is a script for sh.
scene frames  -- sh -c '
	for kind in alloca realigned huge deep noreturn cold kernel vdso plt signal altstack \
		callback thread clone vfork coroutine; do
		gcc $kind 30
	done
	LD_BIND_NOT=1 gcc plt 30
	for program in signed clang untabled; do
		for kind in alloca huge plt signal; do $program $kind 30; done
	done
	for program in gcc signed clang untabled; do $program calls 70; done
	for kind in deep signal thread kernel; do musl $kind 30; done
	signed deep 200
	jit 40
	goroutine 8'
scene events -e '{cycles:u,instructions:u},r11,cpu-clock,syscalls:sys_enter_getppid,sched:sched_switch' \
	-- sh -c 'shares 200; calls left=70 right=30 naps=5'
scene precise -e cycles:pp -- gcc kernel 30
scene period -e instructions:u -c 1000000 -- shares 300

perf record -q -e cycles -F 499 --call-graph dwarf,4096 -o perf.data -- \
	sh -c 'signed alloca 60; signed calls 60; signed kernel 60'
bpfprof export -i perf.data --format folded -o perf.folded
bpfprof annotate -i shares.data --json heavy >heavy.json

mkdir -p "$(cat /bin/x86.path)" && cp /bin/x86 "$(cat /bin/x86.path)"
bpfprof export -i /bin/x86.data --format folded -o x86.folded
bpfprof annotate -i /bin/x86.data --json heavy >x86.json
