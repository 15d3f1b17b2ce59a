#!/usr/bin/env bats
# Many CPUs, and many threads.
# shellcheck disable=SC2016,SC2034 # Inner shells, and the helpers, read the variables.

load helpers

@test "the tables for 512 CPUs are of a sensible size" {
	programs shares
	echo 0-511 >present
	unshare --mount sh -ec 'mount --bind present /sys/devices/system/cpu/present
		"$BPFPROF" record -e cpu-clock --stats -- ./shares 100' 2>stderr
	refute_said 'not BPF'
	analyse
	assert_shares 100
	awk '/kernel maps/ { exit !($5 > 150 && $5 < 340) }' stderr
}

@test "thousands of threads take no descriptors with BPF, and without it the limit is named" {
	programs crowd
	mkfifo gate
	start sh -c 'exec ./crowd 3000 <gate >ready'
	exec {gate}>gate
	eventually test -s ready
	crowd=$PID
	LIMITED=(setpriv --bounding-set -sys_resource prlimit --nofile=$((200 + 4 * $(nproc --all))))
	assert_status 1 "${LIMITED[@]}" "$BPFPROF" record --no-bpf -p "$crowd"
	assert_said 'too many events.*ulimit -n'

	rm stderr
	start "${LIMITED[@]}" "$BPFPROF" record -e cpu-clock -F 5000 -p "$crowd" 2>stderr {gate}>&-
	PROFILER=$PID
	eventually grep -qs 'bpfprof: sampling' stderr
	exec {gate}>&-
	finish_recording
	assert_stacks ';start_thread;member$' 50
}
